package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
)

const basePrompt = "You are a coding agent. Use the tools to do what the user asks."

// A prefix is what every request of an agent starts with, and a provider caches.
type prefix struct {
	system  string
	listing *listing // the end of system
	tools   []ToolSpec
}

// A standing is whose session it is, which changes its prefix.
type standing int

const (
	topLevel standing = iota
	delegated
)

func (s *session) standing() standing {
	if s.depth == 0 {
		return topLevel
	}
	return delegated
}

func (e *Engine) prefix(a *agent, at standing) *prefix {
	if p := a.prefixes[at]; p != nil {
		return p
	}
	p := &prefix{}
	modelled := tools()
	for _, t := range append(modelled[:], e.standIns()...) {
		if t.Name == "subagent" {
			t.Description += e.subagentsOf(a)
		}
		if e.offers(a, at, t) {
			p.tools = append(p.tools, t.ToolSpec)
		}
	}
	var listed []Skill
	var builtin string
	if p.offers("skill") && (at == topLevel || e.profile.childrenSkills) {
		listed, builtin = e.listedSkills(a), e.builtinSkillNotice(a)
	}
	p.listing = newListing(listed)
	p.system = e.systemPrompt(a) + e.instructions + builtin + p.listing.text
	if a.prefixes == nil {
		a.prefixes = map[standing]*prefix{}
	}
	a.prefixes[at] = p
	return p
}

func (p *prefix) offers(tool string) bool {
	return slices.ContainsFunc(p.tools, func(t ToolSpec) bool { return t.Name == tool })
}

func (e *Engine) offers(a *agent, at standing, t tool) bool {
	if at == delegated && slices.ContainsFunc(e.config.PrimaryTools, func(action config.Value) bool {
		return permission.Match(action.Text, e.profile.rules.Spell(t.action))
	}) {
		return false
	}
	ranking := a.ranking(t.action)
	switch t.Name {
	case "plan_enter", "plan_exit":
		experiment := t.Name == "plan_exit" && e.profile.readsPlanFlag && e.place.Flag("OPENCODE_EXPERIMENTAL_PLAN_MODE")
		if e.profile.planTools == planToolsNone && !experiment || at != topLevel {
			return false
		}
	case "subagent":
		names := func(r Rule) bool { return !strings.ContainsAny(r.Action, "*?") }
		if at == delegated && e.profile.nestingNeedsRule && !slices.ContainsFunc(ranking.Rules, names) {
			return false
		}
	}
	if e.profile.hidesByLastRule {
		return !ranking.LeadsWithBlanketDeny()
	}
	return !ranking.DeniesAll()
}

func (e *Engine) systemPrompt(a *agent) string {
	return cmp.Or(a.prompt, basePrompt) + "\n\n<env>\nWorking directory: " + e.place.Dir + "\n</env>\n\n"
}
