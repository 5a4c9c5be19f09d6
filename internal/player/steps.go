package player

import (
	"slices"

	"github.com/skillsim/skillsim/internal/scenario"
)

// A step is a script line that applies to the target's profile.
type step struct {
	scenario.Step
	knownBug *scenario.KnownBug
	// says counts the say lines from here to the end of the turn, less one for
	// each subagent called on the way.
	says int
}

func stepsFor(s *scenario.Scenario, profile string) []step {
	steps := make([]step, 0, len(s.Steps))
	var mark *scenario.KnownBug
	for _, line := range s.Steps {
		current := step{Step: line}
		// A mark belongs to the next assertion as written, even to one that does not apply.
		if line.Role == scenario.Assertion {
			current.knownBug, mark = mark, nil
		}
		if !line.AppliesTo(profile) {
			continue
		}
		if bug, ok := line.Op.(scenario.KnownBug); ok {
			mark = &bug
		}
		steps = append(steps, current)
	}
	countSays(steps)
	return steps
}

func countSays(steps []step) {
	says := 0
	for i, s := range slices.Backward(steps) {
		switch op := s.Op.(type) {
		case scenario.Say:
			says++
		case scenario.Call:
			if op.Tool == scenario.SubagentTool {
				says--
			}
		default:
			if s.Role == scenario.UserMove {
				says = 0
			}
		}
		steps[i].says = says
	}
}
