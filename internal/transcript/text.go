package transcript

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"github.com/skillsim/skillsim/internal/term"
)

// Lengths in characters.
const (
	maxWhole   = 120 // of a text that is shown whole
	maxHead    = 64  // of what is shown of any other
	maxMessage = 200 // of a failure's message
)

// text shows a payload. The newline that ends a one-line text is not shown.
func (f *Formatter) text(text string) string {
	line := strings.TrimSuffix(text, "\n")
	switch {
	case f.Detail == Raw:
		return term.VisibleLines(line)
	case text == "" || line != "" && plain(line) && line == strings.TrimRightFunc(line, unicode.IsSpace):
		return line
	default:
		return strings.TrimLeft(head(line, maxHead)+" "+fingerprint(text), " ")
	}
}

// word shows one of several values on a line, quoted as a script would quote it.
func (f *Formatter) word(value string) string {
	switch {
	case f.Detail == Raw:
		return quote(term.Visible(value))
	case plain(value):
		return quote(value)
	default:
		return quote(head(value, maxHead)) + " " + fingerprint(value)
	}
}

// Brief returns the start of a text, as one line for a message.
func Brief(text string) string { return head(strings.TrimSpace(text), maxMessage) }

// plain reports whether text can be shown as it is.
func plain(text string) bool {
	return cut(text, maxWhole) == text && term.Visible(text) == text
}

func head(text string, length int) string {
	if start := cut(text, length); start != text {
		return term.Visible(start) + "…"
	}
	return term.Visible(text)
}

func cut(text string, length int) string {
	for i := range text {
		if length == 0 {
			return text[:i]
		}
		length--
	}
	return text
}

// fingerprint makes any change show in a text that is not shown as it is.
func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("(%d B, #%x)", len(text), sum[:4])
}

func quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", "''") + "'"
}
