package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/skillsim/skillsim/internal/source"
)

// Limits on what one call sends the model.
const (
	maxOutputLines = 2_000
	maxOutputBytes = 50 << 10
	maxLineChars   = 2_000
)

func (e *Engine) prepareRead(s *session, arguments string) (operation, error) {
	var args struct {
		Path          required
		Offset, Limit uint32
	}
	if err := decode(arguments, &args, &args.Path); err != nil {
		return operation{}, err
	}
	name := e.abs(args.Path.text)
	return operation{
		checks: e.checkFile(s.agent, "read", name),
		run: func(context.Context) (output, error) {
			lines, err := e.readLines(name)
			if err != nil {
				return output{}, err
			}
			return page(name, lines, max(int(args.Offset), 1), cmp.Or(int(args.Limit), maxOutputLines))
		},
	}, nil
}

// readLines returns a file's lines, or a directory's entries.
func (e *Engine) readLines(name string) ([]string, error) {
	data, err := e.place.FS.ReadFile(name)
	if err != nil {
		if e.place.IsDir(name) {
			return e.listDirectory(name)
		}
		return nil, fileFailure(name, err)
	}
	if isBinary(data) {
		return nil, failure("Cannot read binary file: %s", name)
	}
	return splitLines(source.Text(data)), nil
}

func isBinary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

func (e *Engine) listDirectory(dir string) ([]string, error) {
	entries, err := e.place.FS.ReadDir(dir)
	if err != nil {
		return nil, fileFailure(dir, err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); e.place.IsDir(dir + "/" + entry.Name()) {
			names[i] += "/"
		}
	}
	return names, nil
}

// page returns up to limit lines from the 1-based offset, numbered for the model.
func page(name string, lines []string, offset, limit int) (output, error) {
	if offset > max(len(lines), 1) {
		return output{}, failure("Offset %d is out of range: %s has %d lines", offset, name, len(lines))
	}
	var numbered strings.Builder
	var shown []string
	size := 0
	for _, line := range lines[offset-1 : min(offset-1+limit, len(lines))] {
		line = shorten(line, maxLineChars, "... (line truncated to 2000 chars)")
		if size += len(line) + 1; size-1 > maxOutputBytes {
			break
		}
		numbered.WriteString(strconv.Itoa(offset+len(shown)) + ": " + line + "\n")
		shown = append(shown, line)
	}
	footer := "(End of file - total " + strconv.Itoa(len(lines)) + " lines)"
	if next := offset + len(shown); next <= len(lines) {
		footer = fmt.Sprintf("(Showing lines %d-%d of %d. Use offset=%d to continue.)", offset, next-1, len(lines), next)
	}
	return output{
		text:    "<path>" + name + "</path>\n<content>\n" + numbered.String() + "\n" + footer + "\n</content>",
		payload: strings.Join(shown, "\n"),
	}, nil
}
