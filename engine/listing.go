package engine

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/skills"
)

// A listing is the part of a system prompt that tells the model of skills.
type listing struct {
	text string
	ids  []string
}

func newListing(listed []Skill) *listing {
	l := &listing{text: skills.Listing(listed)}
	for _, skill := range listed {
		l.ids = append(l.ids, skill.ID)
	}
	return l
}

func (e *Engine) listedSkills(a *agent) []Skill {
	var listed []Skill
	ranking := a.ranking("skill")
	for _, skill := range e.catalog.Skills {
		if skill.Unlisted == "" && ranking.Decide(skill.ID).Effect != Deny {
			listed = append(listed, skill)
		}
	}
	return listed
}

// builtinSkillNotice stands in for the entry of 1.x's own skill. That cannot be
// loaded here, but two modes that differ on it still have two system prompts.
func (e *Engine) builtinSkillNotice(a *agent) string {
	const id = "customize-opencode"
	if _, replaced := e.catalog.Lookup(id); replaced || e.profile.builtins != likeV1 || a.ranking("skill").Decide(id).Effect == Deny {
		return ""
	}
	return "Built-in skill: " + id + "\n"
}

// system returns the system prompt of a session's next request, and the skills in it.
func (e *Engine) system(s *session, p *prefix) (text string, ids []string) {
	h := &s.history
	if h.pinned == nil || !e.profile.pinsListing {
		h.pinned = p.listing
	}
	h.told = p.listing
	if h.pinned == p.listing {
		return p.system, p.listing.ids
	}
	return strings.TrimSuffix(p.system, p.listing.text) + h.pinned.text, h.pinned.ids
}

// listingUpdate returns what a user message must add when the listing is
// pinned and the mode has other skills than the model was last told of.
func (e *Engine) listingUpdate(s *session) string {
	told := s.history.told
	if !e.profile.pinsListing || told == nil {
		return ""
	}
	now := e.prefix(s.agent, s.standing()).listing
	if slices.Equal(told.ids, now.ids) {
		return ""
	}
	return "\n\n<system-update>\nThe skills have changed. Use only those named here.\n" + now.text + "</system-update>"
}
