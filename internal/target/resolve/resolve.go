// Package resolve turns a target, as it is written in a flag, into something that runs.
package resolve

import (
	"context"

	"github.com/skillsim/skillsim/internal/target"
	"github.com/skillsim/skillsim/internal/target/embedded"
)

// Options are the flags that bear on how a target is opened.
type Options struct{}

// Target opens the target that spec names.
func Target(_ context.Context, spec string, _ Options) (target.Target, error) {
	t, err := embedded.New(spec)
	if err != nil {
		return nil, err
	}
	return t, nil
}
