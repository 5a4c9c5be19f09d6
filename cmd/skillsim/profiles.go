package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/skillsim/skillsim/engine"
)

const profilesIntro = `# Profiles

A behaviour is one way in which agents differ, and a profile gives each behaviour
a value. The profile named reference is this project's own design. opencode-1 and
opencode-2 mirror the real releases, surprises included. The three disagree on
things that matter, so there is no default.

Change a behaviour with a set line in a scenario, or after a comma in a target.
If both name it, the target wins.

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
		subject, values, _ := strings.Cut(behaviour.Doc, "\n")
		b.WriteString("\n" + listItem("", behaviour.Name, subject))
		for line := range strings.SplitSeq(values, "\n") {
			value, meaning, _ := strings.Cut(line, ": ")
			b.WriteString(listItem("  ", value, meaning))
		}
	}
	return b.String()
}

// listItem is a Markdown list item, wrapped at spaces only, so that names with hyphens stay whole.
func listItem(indent, name, text string) string {
	const width = 80
	item, line := "", indent+"- `"+name+"`:"
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > width {
			item, line = item+line+"\n", indent+" "
		}
		line += " " + word
	}
	return item + line + "\n"
}
