package engine

import (
	"path"
	"slices"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
)

// Agents returns the agents: the built-in ones, then the custom ones.
func (e *Engine) Agents() []Agent {
	agents := make([]Agent, len(e.agents))
	for i, a := range e.agents {
		agents[i] = a.Agent
		agents[i].Rules = slices.Concat(a.layers...)
	}
	return agents
}

// Skills returns the skills that were loaded, whether or not an agent may use them.
func (e *Engine) Skills() []Skill { return slices.Clone(e.catalog.Skills) }

// SkippedSkills returns what discovery passed over, and why.
func (e *Engine) SkippedSkills() []SkippedSkill { return slices.Clone(e.catalog.Skipped) }

// Problems returns the parts of the config that were left out, and why.
func (e *Engine) Problems() []*Problem { return slices.Clone(e.problems) }

// Running returns the agent that would make the next call: a subagent while there is one.
func (e *Engine) Running() string {
	if e.running != nil {
		return e.running.agent.Name
	}
	return e.Mode()
}

// Decide returns what an agent's rules say about a resource, spelled as they
// match it. Allowances, approvals and hooks play no part.
func (e *Engine) Decide(agent, action, resource string) (Decision, error) {
	a, err := e.lookupAgent(agent)
	if err != nil {
		return Decision{}, err
	}
	return a.ranking(permission.Canonical(action)).Decide(resource), nil
}

// Consult is [Engine.Decide] for a resource as a person writes it, with the
// policies taken into account.
func (e *Engine) Consult(agent, action, resource string) (Decision, error) {
	d, err := e.Decide(agent, action, e.Spell(action, resource))
	if policy, ok := e.Forbids(action, d.Resource); ok && err == nil {
		d = forbidden(d, policy)
	}
	return d, err
}

// Spell returns the string that an action's rules match for a resource. Only
// a path from the root or the home can differ from it.
func (e *Engine) Spell(action, resource string) string {
	name := e.place.ExpandHome(resource)
	switch action = permission.Canonical(action); {
	case action == actionExternal:
		return name
	case (action == "read" || action == "edit") && path.IsAbs(name):
		return e.resource(path.Clean(name))
	}
	return resource
}

// Policies returns the rules that hold for every agent, weakest first.
func (e *Engine) Policies() []Rule { return slices.Clone(e.config.Policies) }

// Forbids returns the policy that denies a resource or removes a skill, if one does.
func (e *Engine) Forbids(action, resource string) (Rule, bool) {
	action = permission.Canonical(action)
	if policy, ok := e.config.Forbids(config.UseSkill, resource); ok && action == "skill" {
		return policy, true
	}
	return e.config.Forbids(config.UseTool, action+":"+resource)
}

// Listed returns the IDs of the skills that an agent is told of.
func (e *Engine) Listed(agent string) ([]string, error) {
	a, err := e.lookupAgent(agent)
	if err != nil {
		return nil, err
	}
	return slices.Clone(e.prefix(a, sessionOf(a).standing()).listing.ids), nil
}

// StepLimit returns how many requests an agent may make in one turn, if its config limits them.
func (e *Engine) StepLimit(agent string) (steps int, limited bool) {
	if a, err := e.lookupAgent(agent); err == nil && a.steps != nil {
		return *a.steps, true
	}
	return 0, false
}
