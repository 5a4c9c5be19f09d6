package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/compare"
	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/project"
	"github.com/skillsim/skillsim/internal/revision"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/target"
	"github.com/skillsim/skillsim/internal/target/embedded"
)

// sideFlags are the flags of the commands that play a scenario on two sides.
type sideFlags struct {
	playFlags
	sides [2]side
}

type side struct {
	spec, project string
	target        target.Target      // nil for each scenario's profiles
	revision      *revision.Projects // nil unless project names one
}

func (f *sideFlags) register(cmd *cobra.Command) {
	for i := range f.sides {
		name := compare.Side(i).String()
		targetFlag(cmd, &f.sides[i].spec, name, "the `TARGET` "+name+" the change")
		cmd.Flags().StringVar(&f.sides[i].project, name+"-project", "", "what project lines copy "+name+" the change: a directory or git revision, `DIR|REV`")
	}
	f.playFlags.register(cmd)
}

func (f *sideFlags) ownProjects() bool {
	return f.sides[compare.Before].project != "" || f.sides[compare.After].project != ""
}

// openSides readies both sides. It tries a revision on one scenario's project, so
// that a wrong name is reported once. The caller must call closeSides, whatever the error.
func (f *sideFlags) openSides(cmd *cobra.Command, firstScenario string) (err error) {
	if !f.bothTargets() && !f.ownProjects() {
		return errors.New("name both sides, as in --before opencode-1 --after opencode-2, or a set-up to compare with, as in --before-project main")
	}
	for i := range f.sides {
		side, name := &f.sides[i], compare.Side(i).String()
		if side.project != "" {
			if err := side.openProject(cmd.Context(), f.options(firstScenario).Project); err != nil {
				return fmt.Errorf("--%s-project: %w", name, err)
			}
		}
		if side.spec != "" {
			if side.target, err = f.open(cmd, side.spec); err != nil {
				return fmt.Errorf("--%s: %w", name, err)
			}
		}
	}
	return nil
}

func (f *sideFlags) bothTargets() bool {
	return f.sides[compare.Before].spec != "" && f.sides[compare.After].spec != ""
}

func (s *side) openProject(ctx context.Context, now project.Source) error {
	if info, err := os.Stat(s.project); err == nil && info.IsDir() {
		return nil
	}
	s.revision = revision.NewProjects(s.project)
	_, err := s.revision.Of(ctx, now)
	return err
}

func (f *sideFlags) closeSides() {
	for _, side := range f.sides {
		if side.revision != nil {
			side.revision.Close()
		}
	}
}

// pairs returns the pairs of set-ups on which to compare a scenario: one if both
// sides have a target, and otherwise one for each of its profiles.
func (f *sideFlags) pairs(ctx context.Context, s *scenario.Scenario) ([][2]compare.Setup, error) {
	profiles := s.Profiles
	if f.bothTargets() {
		profiles = []string{""}
	}
	if len(profiles) == 0 {
		return nil, source.Errorf(s.Pos(1), "the scenario names no profile").WithHint("add a profile line, or pass --before and --after")
	}
	pairs := make([][2]compare.Setup, len(profiles))
	for n, profile := range profiles {
		for i, side := range f.sides {
			var err error
			if pairs[n][i], err = side.setup(ctx, profile, f.options(s.Path)); err != nil {
				return nil, err
			}
		}
	}
	return pairs, nil
}

func (s side) setup(ctx context.Context, profile string, opts player.Options) (setup compare.Setup, err error) {
	setup = compare.Setup{Target: s.target, Options: opts}
	if s.target == nil {
		if setup.Target, err = embedded.New(profile); err != nil {
			return setup, err
		}
	}
	setup.Name = setup.Target.Info().Name
	switch {
	case s.revision != nil:
		setup.Name += " at revision " + s.project
		setup.Options.Project, err = s.revision.Of(ctx, opts.Project)
	case s.project != "":
		setup.Name += " in directory " + s.project
		setup.Options.Project.Dir = s.project
	}
	return setup, err
}

// usesProject reports whether a scenario can tell one project from another.
func usesProject(s *scenario.Scenario) bool {
	return slices.ContainsFunc(s.Steps, func(step scenario.Step) bool {
		_, ok := step.Op.(scenario.Project)
		return ok
	})
}
