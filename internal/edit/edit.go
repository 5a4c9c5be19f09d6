// Package edit replaces text in a file's content as agents' edit tools do, which
// forgive a model for quoting the old text not quite as it stands.
package edit

import (
	"errors"
	"fmt"
	"strings"
)

// A Matching says which differences from the old text are forgiven.
type Matching string

// The ways to match.
const (
	// Loose forgives white space, backslash escapes and the middle of a block.
	Loose Matching = "loose"
	// Typographic forgives variants of quotes, dashes and spaces, and the ends of lines.
	Typographic Matching = "typographic"
)

const (
	// maxSize keeps a replacement of every match from multiplying a file beyond reason.
	maxSize = 64 << 20
	// maxEffort bounds the search for a near match: the content's size times the
	// old text's. Past it only the exact text is found.
	maxEffort = 1 << 30
	// maxLineEffort is the same for their counts of lines, and maxLooseSize for the content alone.
	maxLineEffort = 1 << 24
	maxLooseSize  = 4 << 20
	// maxMatches bounds the replacements of one change.
	maxMatches = 1_000_000
)

// Why a change does not apply.
var (
	ErrNotFound  = errors.New("could not find oldString")
	errAmbiguous = errors.New("found several matches for oldString; give more context, or set replaceAll")
)

// A Change replaces Old, which is not empty, with New.
type Change struct {
	Old, New string
	All      bool // every match, where otherwise there must be only one
	// Dollars reads $$, $&, $` and $' in New as a dollar sign, the match, and all before and after it.
	Dollars bool
}

// Apply returns content after the change, with its line endings as they were.
func (c Change) Apply(content string, matching Matching) (string, error) {
	endings := strings.NewReplacer("\r\n", "\n")
	if strings.Contains(content, "\r\n") {
		endings = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
	}
	c.Old, c.New = endings.Replace(c.Old), endings.Replace(c.New)

	find := c.findLoose
	switch {
	case len(content) > maxLooseSize, len(content)*len(c.Old) > maxEffort,
		strings.Count(content, "\n")*strings.Count(c.Old, "\n") > maxLineEffort:
		find = c.findExact
	case matching == Typographic:
		find = c.findTypographic
	}
	spans, err := find(content)
	if err != nil {
		return "", err
	}
	if len(spans) > maxMatches {
		return "", fmt.Errorf("there are more than %d matches", maxMatches)
	}
	if c.maxLength(content) > maxSize/len(spans) {
		return "", fmt.Errorf("the result would be larger than %d MiB", maxSize>>20)
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		out.WriteString(content[done:s.start] + c.replacement(content, s))
		done = s.end
	}
	return out.String() + content[done:], nil
}

type span struct{ start, end int }

func (c Change) replacement(content string, s span) string {
	if !c.Dollars {
		return c.New
	}
	return strings.NewReplacer("$$", "$", "$&", content[s.start:s.end], "$`", content[:s.start], "$'", content[s.end:]).Replace(c.New)
}

// maxLength bounds one replacement.
func (c Change) maxLength(content string) int {
	if !c.Dollars {
		return len(c.New)
	}
	return len(c.New) + len(content)*(strings.Count(c.New, "$&")+strings.Count(c.New, "$`")+strings.Count(c.New, "$'"))
}

func (c Change) findExact(content string) ([]span, error) {
	return c.accept(occurrences(content, c.Old))
}

func (c Change) accept(spans []span) ([]span, error) {
	switch {
	case len(spans) == 0:
		return nil, ErrNotFound
	case len(spans) > 1 && !c.All:
		return nil, errAmbiguous
	}
	return spans, nil
}

// occurrences returns where text stands in content, without overlaps, up to one place more than maxMatches.
func occurrences(content, text string) []span {
	var spans []span
	for from := 0; ; {
		i := strings.Index(content[from:], text)
		if i < 0 || len(spans) > maxMatches {
			return spans
		}
		start := from + i
		from = start + len(text)
		spans = append(spans, span{start, from})
	}
}
