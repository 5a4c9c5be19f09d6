package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

const byteOrderMark = "\ufeff"

// A window is the lines that a read asks for.
type window struct {
	offset, limit int  // from 1
	given         bool // the call named one of them
}

func (e *Engine) prepareRead(s *session, args *arguments) (operation, error) {
	name := e.abs(args.text("path"))
	offset, hasOffset := optional[uint32](args, "offset")
	limit, hasLimit := optional[uint32](args, "limit")
	w := window{offset: max(int(offset), 1), limit: int(limit), given: hasOffset || hasLimit}
	if !hasLimit || e.profile.capsReads && (limit == 0 || limit > maxOutputLines) {
		w.limit = maxOutputLines
	}
	return operation{e.checkFile(s.agent, "read", name), func(context.Context) (output, error) {
		if e.place.IsDir(name) {
			return e.readDirectory(name, w)
		}
		out, err := e.readFile(name, w)
		if err == nil {
			out.text += e.nearbyInstructions(&s.history, name)
		}
		return out, err
	}}, args.err
}

func (e *Engine) readFile(name string, w window) (output, error) {
	data, err := e.place.FS.ReadFile(name)
	if err != nil {
		return output{}, fileFailure(name, err)
	}
	switch http.DetectContentType(data) {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return output{text: "Image read successfully", payload: "Image read successfully"}, nil
	case "application/pdf":
		return output{text: "PDF read successfully", payload: "PDF read successfully"}, nil
	}
	if bytes.IndexByte(data, 0) >= 0 || e.profile.guessesBinary && looksBinary(name, data) {
		return output{}, failure("Cannot read binary file: %s", name)
	}
	text := strings.ToValidUTF8(strings.TrimPrefix(string(data), byteOrderMark), "\ufffd")
	if e.profile.readsSmallRaw && !w.given && len(data) <= maxOutputBytes {
		w.limit = len(data)
	} else {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	if w.offset > max(len(lines), 1) {
		return output{}, failure("Offset %d is out of range: %s has %d lines", w.offset, name, len(lines))
	}
	return page(name, lines, w), nil
}

// looksBinary goes by the extension, and by the share of control characters at the start.
func looksBinary(name string, data []byte) bool {
	const (
		extensions = ".7z .a .bin .class .dat .dll .doc .docx .exe .gz .jar .lib .o .obj .odp .ods .odt " +
			".ppt .pptx .pyc .pyo .so .tar .war .wasm .xls .xlsx .zip"
		sample, maxPercent = 4096, 30
	)
	data = data[:min(len(data), sample)]
	controls := 0
	for _, b := range data {
		if b < '\t' || b > '\r' && b < ' ' {
			controls++
		}
	}
	return controls*100 > len(data)*maxPercent || slices.Contains(strings.Fields(extensions), strings.ToLower(path.Ext(name)))
}

func (e *Engine) readDirectory(dir string, w window) (output, error) {
	entries, err := e.place.FS.ReadDir(dir)
	if err != nil {
		return output{}, fileFailure(dir, err)
	}
	var first, rest []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case e.profile.directoriesFirst && entry.IsDir():
			first = append(first, name+"/")
		case !e.profile.directoriesFirst && e.place.IsDir(dir+"/"+name):
			rest = append(rest, name+"/")
		default:
			rest = append(rest, name)
		}
	}
	order := collate.New(language.Und)
	order.SortStrings(first)
	order.SortStrings(rest)
	list := strings.Join(w.of(append(first, rest...)), "\n")
	return output{text: "<path>" + dir + "</path>\n<entries>\n" + cmp.Or(list, "(none)") + "\n</entries>", payload: list}, nil
}

func (w window) of(lines []string) []string {
	lines = lines[min(w.offset-1, len(lines)):]
	return lines[:min(w.limit, len(lines))]
}

// page numbers as much of the window as the model is sent.
func page(name string, lines []string, w window) output {
	var numbered strings.Builder
	var shown []string
	size := 0
	for _, line := range w.of(lines) {
		line = shorten(line, maxLineChars, "... (line truncated to 2000 chars)")
		if size += len(line) + 1; size-1 > maxOutputBytes {
			break
		}
		numbered.WriteString(strconv.Itoa(w.offset+len(shown)) + ": " + line + "\n")
		shown = append(shown, line)
	}
	footer := "(End of file - total " + strconv.Itoa(len(lines)) + " lines)"
	if next := w.offset + len(shown); next <= len(lines) {
		footer = fmt.Sprintf("(Showing lines %d-%d of %d. Use offset=%d to continue.)", w.offset, next-1, len(lines), next)
	}
	return output{
		text:    "<path>" + name + "</path>\n<content>\n" + numbered.String() + "\n" + footer + "\n</content>",
		payload: strings.Join(shown, "\n"),
	}
}
