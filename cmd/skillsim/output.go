package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/plainjson"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/term"
)

// checkScenarioOut refuses to let a scenario replace its input, however that is
// spelled or linked, or anything else that is not a scenario.
func checkScenarioOut(out, input string) error {
	old, err := os.Stat(out)
	if err != nil {
		if dir, err := os.Stat(filepath.Dir(out)); err != nil || !dir.IsDir() {
			return fmt.Errorf("cannot write %s: there is no directory %s", out, filepath.Dir(out))
		}
		return nil
	}
	if in, err := os.Stat(input); err == nil && os.SameFile(in, old) {
		return fmt.Errorf("%s is the input, which is never overwritten; give --out another name", out)
	}
	if filepath.Ext(out) != suite.Ext || !old.Mode().IsRegular() {
		return fmt.Errorf("%s exists and is not a %s file, so it is not replaced; give --out another name", out, suite.Ext)
	}
	return nil
}

// notice tells the user something that is no part of the result.
func notice(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "note:", term.Visible(fmt.Sprintf(format, args...)))
}

func writeIndented(cmd *cobra.Command, value any) error {
	encoder := plainjson.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
