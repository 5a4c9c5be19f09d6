package main

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/compare"
	"github.com/skillsim/skillsim/internal/report"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/suite"
)

type diffCommand struct {
	sideFlags
	jobs                 int
	sent, json, markdown bool
	sawProject           atomic.Bool
}

func newDiffCommand() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff [PATH…] --before TARGET --after TARGET",
		Short: "Run scenarios on two targets and show only what changed",
		Long: `Diff plays each scenario twice and shows what differs, under the script line that
caused it. It ignores goldens. A PATH is a scenario, a directory or a glob.

With --before-project or --after-project, each side has its own set-up for project
lines, and a side without a target runs under each scenario's profiles.

Exit status: 0 the same; 1 different; 2 a side could not run.`,
		Example: `  skillsim diff --before opencode-1 --after opencode-2
  skillsim diff bug.txtar --before opencode@1.1.34 --after opencode@1.1.53 --sent
  skillsim diff --before-project origin/main --markdown`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	jobsFlag(cmd, &c.jobs)
	flags.BoolVar(&c.sent, "sent", false, "also compare the text that the model was sent")
	flags.BoolVar(&c.json, "json", false, "print the result as one JSON object")
	flags.BoolVar(&c.markdown, "markdown", false, "print the result as Markdown, for a pull request")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	c.register(cmd)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	selection, err := suite.Select(args)
	if err != nil {
		return err
	}
	defer c.closeSides()
	if err := c.openSides(cmd, selection.Files[0].Path); err != nil {
		return err
	}

	var all compare.Report
	progress := report.NewProgress(cmd.ErrOrStderr(), len(selection.Files))
	jobs := min(suite.Jobs(c.jobs, c.sides[compare.Before].target, c.sides[compare.After].target), len(selection.Files))
	suite.Each(cmd.Context(), selection.Files, jobs, func(file suite.File, parsed scenario.Parsed) []compare.Result {
		return c.compare(cmd.Context(), file, parsed)
	}, func(results []compare.Result) {
		for _, result := range results {
			all.Add(result)
		}
		progress.Step()
	})
	progress.Clear()
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if c.ownProjects() && !c.sawProject.Load() && all.Same == all.Total() {
		return errors.New("no scenario has a project line, so neither set-up was tried; add one, or write a suite with skillsim init")
	}

	write := report.DiffText
	if c.json {
		write = report.DiffJSON
	} else if c.markdown {
		write = report.DiffMarkdown
	}
	return cmp.Or(write(cmd.OutOrStdout(), all), verdictOf(all.Different, all.NotRun))
}

func (c *diffCommand) compare(ctx context.Context, file suite.File, parsed scenario.Parsed) []compare.Result {
	if parsed.Err != nil {
		return []compare.Result{{Scenario: file.Path, Error: parsed.Err.Error()}}
	}
	if usesProject(parsed.Scenario) {
		c.sawProject.Store(true)
	}
	pairs, err := c.pairs(ctx, parsed.Scenario)
	if err != nil {
		return []compare.Result{{Scenario: file.Path, Error: err.Error()}}
	}
	var results []compare.Result
	for _, pair := range pairs {
		pair[compare.Before].Sent, pair[compare.After].Sent = c.sent, c.sent
		results = append(results, compare.Scenario(ctx, parsed.Scenario, pair))
	}
	return results
}
