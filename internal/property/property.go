// Package property runs property tests the same way every time.
//
// To try other cases, give one package's tests a seed: -rapid.seed=0 takes a random one.
package property

import (
	"errors"
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Rapid takes its settings only from flags, which parallel tests share.
var setDefaults = sync.OnceValue(func() (err error) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		err = errors.Join(err, flag.Set(name, value))
	}
	return err
})

// Check is [rapid.Check] with a fixed seed, and leaves no file behind.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if err := setDefaults(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, holds)
}
