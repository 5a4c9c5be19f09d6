package transcript

import (
	"fmt"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/term"
)

// maxBeaten keeps an explanation short on a large config.
const maxBeaten = 3

// Check explains a permission check in a few lines: the string that was
// matched, the verdict, the rule that won and the strongest of those it beat.
func Check(check event.Check) []string {
	verdict := fmt.Sprintf("%s %q → %s", term.Visible(check.Action), check.Resource, check.Effect)
	switch check.By {
	case "no rule":
		verdict += ", as no rule matches"
	case "allowance":
		verdict += ", as one of a skill's own files"
	case "approval":
		verdict += ", by a saved approval"
	case "hook":
		verdict += ", by a hook"
	}
	lines := []string{verdict}
	if check.Rule != nil {
		lines = append(lines, "  rule   "+rule(*check.Rule))
	}
	for _, beaten := range check.Beaten[:min(len(check.Beaten), maxBeaten)] {
		lines = append(lines, "  beats  "+rule(beaten))
	}
	if rest := len(check.Beaten) - maxBeaten; rest > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", rest))
	}
	return lines
}

func rule(r event.Rule) string {
	return term.Visible(columns(r.String(), r.Pos().String(), "("+r.Layer+")"))
}
