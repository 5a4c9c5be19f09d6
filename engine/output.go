package engine

import (
	"strings"
	"unicode/utf8"
)

// Limits on what one call sends the model. Config can move the first two, but not for read.
const (
	maxOutputLines = 2_000
	maxOutputBytes = 50 << 10
	maxLineChars   = 2_000
)

// An output is the result of a call that ran.
type output struct {
	text    string // for the model
	payload string // the content in it, without the wrapping
	skill   string // the ID of the skill that text holds
}

func valueOr[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

func (e *Engine) outputLimits() (lines, bytes int) {
	return valueOr(e.config.MaxOutputLines, maxOutputLines), valueOr(e.config.MaxOutputBytes, maxOutputBytes)
}

// head keeps the first whole lines of out that fit the limits.
func (e *Engine) head(out output) output {
	lines, bytes := e.outputLimits()
	end := 0
	for line := range strings.Lines(out.text) {
		if lines--; lines < 0 || end+len(strings.TrimSuffix(line, "\n")) > bytes {
			start := strings.Index(out.text, "\n"+out.payload+"\n") + 1
			out.payload = strings.TrimSpace(out.payload[:min(max(end-start, 0), len(out.payload))])
			out.text = out.text[:end] + "\n...output truncated..."
			break
		}
		end += len(line)
	}
	return out
}

// tail returns as much of the end of a command's output as fits the limits.
func (e *Engine) tail(text string) string {
	maxLines, maxBytes := e.outputLimits()
	start := max(len(text)-maxBytes, 0)
	for start < len(text) && start > 0 && !utf8.RuneStart(text[start]) {
		start++
	}
	lines := strings.Split(text[start:], "\n")
	switch {
	case e.profile.tailsByBytes && lines[len(lines)-1] == "":
		maxLines++ // the last newline starts no line
	case !e.profile.tailsByBytes && start > 0 && text[start-1] != '\n' && len(lines) > 1:
		lines = lines[1:]
	}
	return strings.Join(lines[max(len(lines)-maxLines, 0):], "\n")
}

// shorten cuts text to at most limit characters, and marks the cut.
func shorten(text string, limit int, marker string) string {
	if len(text) <= limit {
		return text
	}
	for i := range text {
		if limit == 0 {
			return text[:i] + marker
		}
		limit--
	}
	return text
}
