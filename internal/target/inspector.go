package target

import "github.com/skillsim/skillsim/internal/event"

// An Inspector is an [Agent] that can list its set-up.
type Inspector interface {
	// Rules returns a rule event for each rule of an agent, weakest first; with
	// an empty name, for those of every agent.
	Rules(agent string) ([]event.Event, error)
	Skills() []Skill
}

// A Skill is a loaded skill, and its file in the world.
type Skill struct{ ID, File string }
