// Package property runs property tests the same way every time.
//
// To try other cases, give one package's tests a seed: -rapid.seed=0 takes a random one.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Rapid takes its settings only from flags. These are defaults: the command line is parsed later.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// Check is [rapid.Check] with a fixed seed, and leaves no file behind.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}
