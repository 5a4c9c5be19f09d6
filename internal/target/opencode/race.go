package opencode

import (
	"encoding/json"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/world"
)

// findSkills returns the skills as the engine finds them, for a release whose
// API names only the winner of a race.
func (a *agent) findSkills() []engine.Skill {
	profile, err := engine.LookupProfile(a.traits.profile)
	if err != nil || !a.traits.races {
		return nil
	}
	e, err := engine.New(engine.Options{Profile: profile, FS: a.setup.World.FS, Home: world.Home, Dir: a.setup.Dir, Env: a.setup.Env})
	if err != nil {
		return nil // the release says what is wrong
	}
	return e.Skills()
}

// shown returns a call's payload, unless that is one of several which the
// release could have given. Any other text stays, and so shows as a difference.
func (a *agent) shown(c *call) string {
	text := payload(c.Name, *c.outcome)
	var args struct{ ID string }
	if c.Name != "skill" || json.Unmarshal([]byte(c.Arguments), &args) != nil {
		return text
	}
	for _, skill := range a.contested {
		if skill.ID == args.ID {
			return skill.Shown(text)
		}
	}
	return text
}
