package engine

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/source"
)

const basePrompt = "You are a coding agent. Use the tools to do what the user asks."

// A prefix is what every request of an agent starts with, and a provider caches.
type prefix struct {
	system  string
	listing *listing // the end of system
	tools   []ToolSpec
}

// A standing is how deep in a chain of subagents a session is, as far as that changes its prefix.
type standing int

const (
	topLevel standing = iota
	delegated
	deepest
)

func (s *session) standing() standing {
	switch s.depth {
	case 0:
		return topLevel
	case MaxDepth:
		return deepest
	}
	return delegated
}

func (e *Engine) prefix(a *agent, at standing) *prefix {
	if p := a.prefixes[at]; p != nil {
		return p
	}
	p := &prefix{}
	for _, t := range tools() {
		if e.offers(a, at, t) {
			p.tools = append(p.tools, t.ToolSpec)
		}
	}
	var listed []Skill
	if p.offers("skill") && (at == topLevel || e.profile.childrenSkills) {
		listed = e.listedSkills(a)
	}
	p.listing = newListing(listed)
	p.system = e.systemPrompt(a) + p.listing.text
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
	ranking := a.ranking(t.action)
	switch t.Name {
	case "plan_enter", "plan_exit":
		if e.profile.planTools == planToolsNone || at != topLevel {
			return false
		}
	case "subagent":
		// A subagent delegates further only under a rule that names the action.
		named := slices.ContainsFunc(ranking.Rules, func(r Rule) bool { return r.Action != "*" && r.Effect != Deny })
		if at == deepest || at == delegated && !named {
			return false
		}
	}
	if e.profile.hidesByLastRule {
		return !ranking.LeadsWithBlanketDeny()
	}
	return !ranking.DeniesAll()
}

func (e *Engine) systemPrompt(a *agent) string {
	var b strings.Builder
	if a.prompt != "" {
		b.WriteString(a.prompt)
	} else {
		b.WriteString(basePrompt)
	}
	b.WriteString("\n\n<env>\nWorking directory: " + e.place.Dir + "\n</env>\n\n")
	for _, file := range e.place.InstructionFiles(e.config.Instructions) {
		// Instructions are optional, wherever they are named.
		if data, err := e.place.FS.ReadFile(file); err == nil {
			b.WriteString("Instructions from: " + file + "\n" + source.Text(data) + "\n")
		}
	}
	return b.String()
}
