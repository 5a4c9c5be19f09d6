package search

import "fmt"

// Limits on a glob or a regular expression, far above real use.
const (
	maxPattern = 16 << 10 // bytes
	// maxChoices bounds the globs that braces stand for, each of which is tried in turn.
	maxChoices = 1000
)

var errLength = fmt.Errorf("the pattern is longer than the limit of %d KiB", maxPattern>>10)

// CheckGlob refuses a glob that would take too long to match.
func CheckGlob(glob string) error {
	if len(glob) > maxPattern {
		return errLength
	}
	if choices(glob) > maxChoices {
		return fmt.Errorf("the braces of the pattern stand for more than the limit of %d patterns", maxChoices)
	}
	return nil
}

// choices bounds from above how many globs one stands for. Any comma after a brace
// counts for the latest one, so that no escape or class can hide an alternative.
func choices(glob string) int {
	product, group := 1, 0
	for i := 0; i < len(glob) && product*group <= maxChoices; i++ {
		switch {
		case glob[i] == '{':
			product, group = product*max(group, 1), 1
		case glob[i] == ',' && group > 0:
			group++
		}
	}
	return product * max(group, 1)
}
