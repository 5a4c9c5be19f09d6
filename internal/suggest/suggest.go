// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word is most likely a slip for.
func Closest(word string, candidates []string) (match string, ok bool) {
	limit := min(2, (len(word)+1)/2)
	for _, candidate := range candidates {
		if len(word) > len(candidate)+limit {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); d <= limit {
			match, ok, limit = candidate, true, d-1
		}
	}
	return match, ok
}

// Hint is the next step after an unknown word: the closest candidate, or else all of them.
func Hint(word string, candidates []string) string {
	if match, ok := Closest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", match)
	}
	return "use one of: " + strings.Join(candidates, ", ")
}
