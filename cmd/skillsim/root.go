package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillsim/skillsim/internal/suggest"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "skillsim",
		Short: "Test and replay a coding agent's skills and permissions",
		Long: `skillsim plays scenarios on a coding agent. A scenario is one file: a small world,
what the user does and what the model answers. Only the model is scripted.

A scenario runs on a target: a profile of the embedded engine (opencode-1, opencode-2
or reference), a real release (opencode@1.19.5) or a local build (./opencode).
A golden is the saved transcript that a run is expected to repeat.

Exit status: 0 all as expected; 1 a mismatch, failed assertion or difference; 2 could not run.`,
		Example: `  skillsim run
  skillsim replay bug.txtar --target opencode-2`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: refuseEmptyFlags,
	}
	root.SetFlagErrorFunc(flagError)
	root.SetHelpCommand(newHelpCommand())
	root.AddCommand(
		newRunCommand(),
		newReplayCommand(),
		newDiffCommand(),
		newRecordCommand(),
		newCheckCommand(),
		newExplainCommand(),
		newInitCommand(),
		newImportCommand(),
		newMinimizeCommand(),
		newScriptTopic(),
		newProfilesTopic(),
	)
	addCompletionCommand(root)
	return root
}

// version is the module's, which the go command takes from the repository's tag or commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if match, ok := suggest.Closest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, match)
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// refuseEmptyFlags keeps an unset shell variable from passing for a default, or
// for the working directory. Only free text may be empty.
func refuseEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		empty := flag.Value.Type() == "string" && flag.Value.String() == ""
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			empty = slices.Contains(list.GetSlice(), "")
		}
		if wanted, _ := pflag.UnquoteUsage(flag); empty && wanted != "TEXT" {
			err = fmt.Errorf("--%s is empty; give it its %s, or leave it out", flag.Name, wanted)
		}
	})
	return err
}

// exactArgs is [cobra.ExactArgs] with the usage line for a message.
func exactArgs(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// optionalDir accepts the arguments [DIR].
func optionalDir(cmd *cobra.Command, args []string) error {
	return exactArgs(min(len(args), 1))(cmd, args)
}

func dirOf(args []string) string { return append(args, ".")[0] }
