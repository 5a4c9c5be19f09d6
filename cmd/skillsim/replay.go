package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/plainjson"
	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/report"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/term"
	"github.com/skillsim/skillsim/internal/transcript"
	"github.com/skillsim/skillsim/internal/view"
)

type replayCommand struct {
	playFlags
	target    string
	json, raw bool
	watch     bool
}

func newReplayCommand() *cobra.Command {
	var c replayCommand
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Run one scenario and show what happened",
		Long: `Replay runs one scenario under the first profile it lists, or on --target, and prints
its transcript. It ignores goldens, and exits with 1 only when a line fails.`,
		Example: `  skillsim replay bug.txtar
  skillsim replay bug.txtar --target reference,skill-files=none
  skillsim replay bug.txtar --json | jq 'select(.event == "ask")'`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0]) },
	}
	targetFlag(cmd, &c.target, "target", "the `TARGET` to run on")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the events, one JSON object a line")
	cmd.Flags().BoolVar(&c.raw, "raw", false, "show texts whole and paths in full, as the target said them")
	cmd.Flags().BoolVar(&c.watch, "play", false, "show the run on the terminal as a person would have seen it")
	cmd.MarkFlagsMutuallyExclusive("play", "json")
	c.register(cmd)
	return cmd
}

func (c *replayCommand) run(cmd *cobra.Command, path string) error {
	if c.watch && !term.IsTerminal(cmd.OutOrStdout()) {
		return errors.New("--play needs a terminal; without it, replay prints the transcript, and record saves the view to a file")
	}
	s, err := scenario.Load(path)
	if err != nil {
		return err
	}
	t, err := c.openFor(cmd, c.target, s)
	if err != nil {
		return err
	}
	opts := c.options(path)
	opts.Raw = c.raw
	outcome, playErr := player.Play(cmd.Context(), s, t, opts)
	if playErr != nil && len(outcome.Events) == 0 {
		return playErr
	}

	verdictOut := cmd.OutOrStdout()
	switch {
	case c.watch:
		show := view.New(view.Run{Target: t.Info().Name, Title: s.Title, Events: outcome.Events})
		err = view.Play(cmd.Context(), show, cmd.OutOrStdout())
	case c.json:
		verdictOut = cmd.ErrOrStderr()
		err = c.writeJSON(cmd.OutOrStdout(), outcome.Events)
	default:
		err = c.writeTranscript(cmd.OutOrStdout(), t.Info().Name, outcome.Events)
	}
	verdict := writeVerdict(verdictOut, suite.Judged(s, t, outcome))
	return cmp.Or(playErr, err, verdict)
}

// writeVerdict shows the lines that failed or were not played, and returns errFailed if any failed.
func writeVerdict(w io.Writer, result suite.Result) error {
	if result.Status == suite.Skipped {
		result.Reason = "skipped: " + result.Reason
	}
	if body := report.Body(result, term.PaletteFor(w)); body != "" {
		fmt.Fprint(w, "\n", body)
	}
	if result.Bad() {
		return errFailed
	}
	return nil
}

func (c *replayCommand) writeTranscript(w io.Writer, target string, events []event.Event) error {
	detail := transcript.Explained
	if c.raw {
		detail = transcript.Raw
	}
	palette, out := term.PaletteFor(w), bufio.NewWriter(w)
	fmt.Fprintln(out, palette.Paint(term.Bold, "# "+term.Visible(target)))
	for _, line := range transcript.Lines(events, detail) {
		fmt.Fprintln(out, palette.Paint(line.Color(), line.Text))
	}
	return out.Flush()
}

// writeJSON gives each event one text: its payload, or under --raw the target's own words.
func (c *replayCommand) writeJSON(w io.Writer, events []event.Event) error {
	out := bufio.NewWriter(w)
	encoder := plainjson.NewEncoder(out)
	for _, e := range events {
		if c.raw || e.Text == "" && e.Status != event.OK {
			e.Text = cmp.Or(e.Raw, e.Text)
		}
		e.Raw = ""
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return out.Flush()
}
