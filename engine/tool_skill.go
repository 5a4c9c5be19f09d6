package engine

import (
	"context"
	"strings"
)

// missingSkill says which skills the error for an unknown ID names.
type missingSkill string

const (
	namesListed missingSkill = "names-listed"
	namesAll    missingSkill = "names-all"
)

func (e *Engine) prepareSkill(s *session, args *arguments) (operation, error) {
	id := args.text("id")
	if args.err != nil {
		return operation{}, args.err
	}
	skill, ok := e.catalog.Lookup(id)
	if !ok {
		return operation{}, e.skillNotFound(s, id)
	}
	return operation{
		checks: []check{savingItself("skill", skill.ID)},
		run: func(context.Context) (output, error) {
			out := output{text: skill.Content(e.place.FS), payload: skill.Body, skill: skill.ID}
			if e.profile.cutsSkills {
				out = e.head(out)
			}
			out.payload = skill.Shown(out.payload)
			return out, nil
		},
	}, nil
}

func (e *Engine) skillNotFound(s *session, id string) error {
	var names []string
	switch e.profile.missingSkill {
	case namesListed:
		names = e.prefix(s.agent, s.standing()).listing.ids
	case namesAll:
		for _, skill := range e.catalog.Skills {
			names = append(names, skill.ID)
		}
	}
	if len(names) == 0 {
		return failure("Skill %q not found.", id)
	}
	return failure("Skill %q not found. Available skills: %s", id, strings.Join(names, ", "))
}
