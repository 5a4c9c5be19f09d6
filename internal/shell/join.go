package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Join spells words as a command line for a person to paste. It leaves out NUL, which none can hold.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // it refuses nothing else
	}
	return strings.Join(quoted, " ")
}
