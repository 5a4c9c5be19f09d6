package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/engine"
)

const profilesIntro = `# Profiles

A profile is a value for each behaviour below. reference is this project's own
design; opencode-1 and opencode-2 mirror the real releases, surprises included.
They disagree on things that matter, so there is no default.

Change a behaviour in a scenario or in a target. The target wins.

    set skill-files=none
    skillsim replay bug.txtar --target reference,skill-files=none
`

func newProfilesTopic() *cobra.Command {
	cmd := &cobra.Command{Use: "profiles", Short: "The embedded engine's profiles, side by side"}
	cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(cmd.OutOrStdout(), profilesManual()) })
	return cmd
}

// profilesManual is Markdown that also reads well on a terminal.
func profilesManual() string {
	var b strings.Builder
	b.WriteString(profilesIntro + "\n## Side by side\n\n```\n")
	var profiles []engine.Profile
	for _, name := range engine.ProfileNames() {
		profile, _ := engine.LookupProfile(name) // the name is the engine's own
		profiles = append(profiles, profile)
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "behaviour\t"+strings.Join(engine.ProfileNames(), "\t"))
	for _, behaviour := range engine.Behaviours() {
		row := []string{behaviour.Name}
		for _, profile := range profiles {
			row = append(row, profile.Get(behaviour.Name))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	table.Flush()

	b.WriteString("```\n\n## Behaviours\n")
	for _, behaviour := range engine.Behaviours() {
		const width = 78
		doc := strings.ReplaceAll(ansi.Wordwrap(behaviour.Doc, width, ""), "\n", "\n  ")
		fmt.Fprintf(&b, "\n- `%s=%s`\n  %s\n", behaviour.Name, strings.Join(behaviour.Values, "|"), doc)
	}
	return b.String()
}
