package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/coverage"
	"github.com/skillsim/skillsim/internal/plainjson"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/term"
)

// coverFlags are run's flags for coverage.
type coverFlags struct {
	wanted bool
	min    float64
	tally  *coverage.Tally // nil unless it is wanted
}

func (f *coverFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wanted, "cover", false, "list the rules that decided nothing and the skills that were never loaded")
	cmd.Flags().Func("cover-min", "as --cover, and fail if less than `N` percent of them are covered", func(text string) (err error) {
		f.wanted = true
		if f.min, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); err == nil && f.min >= 0 && f.min <= 100 {
			return nil
		}
		return errors.New("want a percentage from 0 to 100")
	})
}

// attach makes a batch count coverage, if that is wanted.
func (f *coverFlags) attach(batch *suite.Options) error {
	if !f.wanted {
		return nil
	}
	if batch.Target != nil && batch.Target.Info().Real {
		return fmt.Errorf("a real binary does not say which rule decided; for coverage, use --target %s", batch.Target.Info().Profile)
	}
	f.tally = new(coverage.Tally)
	batch.Play.Cover = f.tally
	return nil
}

// report prints the coverage, and returns errFailed if it is below the minimum.
func (f *coverFlags) report(cmd *cobra.Command, asJSON bool) (err error) {
	if f.tally == nil {
		return nil
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	report := f.tally.Report()
	if asJSON {
		err = plainjson.NewEncoder(cmd.OutOrStdout()).Encode(map[string]coverage.Report{"coverage": report})
	} else {
		for _, line := range report.Lines() {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), term.Inert(line))
		}
	}
	if err == nil && report.Percent < f.min {
		fmt.Fprintf(cmd.ErrOrStderr(), "coverage is below the minimum of %v%%\n", f.min)
		return errFailed
	}
	return err
}
