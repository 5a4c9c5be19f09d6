package compare

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/term"
	"github.com/skillsim/skillsim/internal/transcript"
)

// A script holds both sides' steps, by line.
type script map[int]*[2]step

func (s script) at(line int, side Side) *step {
	if s[line] == nil {
		s[line] = new([2]step)
	}
	return &s[line][side]
}

func align(s *scenario.Scenario, runs [2]Run) script {
	lines, causes := script{}, causes(s)
	for _, side := range sides() {
		run := runs[side]
		var words transcript.Formatter
		for i := range run.Events {
			e := &run.Events[i]
			words.Note(*e)
			switch step := lines.at(e.Line, side); e.Kind {
			case event.Warning:
			case event.Decision:
				step.checks = append(step.checks, e.Check)
			case event.Request:
				step.requests = append(step.requests, item{Event: e, index: i})
			default:
				step.items = append(step.items, item{e, i, words.Line(*e) + saved(e)})
			}
		}
		for _, failure := range run.Failures {
			step := lines.at(causes[failure.Line], side)
			step.failures = append(step.failures, failure)
		}
		for line, text := range run.Sent {
			lines.at(line, side).sent = text
		}
	}
	return lines
}

// saved says what an approval opened up, which a golden shows only through later calls.
func saved(e *event.Event) string {
	if e.Kind != event.Ask || e.Reply != "always" {
		return ""
	}
	return "  saves " + term.Visible(strings.Join(e.Save, ", "))
}

// causes maps each line to the driving line that it looks at, or else to itself.
func causes(s *scenario.Scenario) map[int]int {
	causes := make(map[int]int, len(s.Steps))
	driving := 0
	for _, step := range s.Steps {
		call, _ := step.Op.(scenario.Call)
		if step.Role == scenario.UserMove || step.Role == scenario.ModelMove && !call.Also {
			driving = step.Line
		}
		causes[step.Line] = driving
		if _, aboutRules := step.Op.(scenario.Decides); aboutRules || driving == 0 {
			causes[step.Line] = step.Line
		}
	}
	return causes
}

func sourceOf(s *scenario.Scenario, line int) string {
	i, ok := slices.BinarySearchFunc(s.Steps, line, func(step scenario.Step, line int) int { return step.Line - line })
	if !ok {
		return "(start-up)"
	}
	return transcript.Brief(s.Steps[i].Source)
}
