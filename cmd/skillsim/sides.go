package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/compare"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/target"
)

// sideFlags are the flags of the commands that play a scenario on two sides.
type sideFlags struct {
	playFlags
	sides [2]side
}

type side struct {
	spec   string
	target target.Target
}

func (f *sideFlags) register(cmd *cobra.Command) {
	for i := range f.sides {
		name := compare.Side(i).String()
		targetFlag(cmd, &f.sides[i].spec, name, "the `TARGET` "+name+" the change")
	}
	f.playFlags.register(cmd)
}

// openSides opens both sides' targets.
func (f *sideFlags) openSides(cmd *cobra.Command) (err error) {
	for i := range f.sides {
		side, name := &f.sides[i], compare.Side(i).String()
		if !cmd.Flags().Changed(name) {
			return errors.New("name both sides, as in --before opencode-1 --after opencode-2")
		}
		if side.target, err = f.open(cmd, side.spec); err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
	}
	return nil
}

// pairs returns the pairs of set-ups on which to compare a scenario.
func (f *sideFlags) pairs(s *scenario.Scenario) ([][2]compare.Setup, error) {
	var pair [2]compare.Setup
	for i, side := range f.sides {
		pair[i] = compare.Setup{Name: side.target.Info().Name, Target: side.target, Options: f.options(s.Path)}
	}
	return [][2]compare.Setup{pair}, nil
}
