package engine

import (
	"encoding/json"
	"strings"

	"github.com/skillsim/skillsim/internal/permission"
)

// An Explanation says how a call would fare.
type Explanation struct {
	Effect   Effect     // the strictest of the checks, or Deny if the tool is withheld
	Withheld bool       // the agent is not offered the tool
	Failure  string     // why the call would fail whatever the rules say
	Checks   []Decision // in order, up to the check that denies
}

// Explain says what an agent's call would go through, and runs nothing. The
// resource is what the model would pass: a path, a command line, a skill's ID.
// For an action that is no tool's, only the rules are consulted. Hooks play no part.
func (e *Engine) Explain(agent, action, resource string) (Explanation, error) {
	a, err := e.lookupAgent(agent)
	if err != nil {
		return Explanation{}, err
	}
	action = permission.Meant(action)
	x := Explanation{Effect: Allow}
	checks := []check{savingItself(action, resource)}
	if t, arguments, ok := e.callFor(action, resource); ok {
		s := sessionOf(a)
		x.Withheld = !e.offers(a, s.standing(), t)
		if op, err := t.prepare(e, s, e.parseArguments(arguments)); err == nil {
			checks = op.checks
		} else {
			x.Failure = err.Error()
		}
	} else if action == actionExternal && !strings.HasSuffix(resource, "*") {
		checks = e.checkExternal(e.directoryOf(e.abs(e.place.ExpandHome(resource))))
	}
	for _, chk := range checks {
		for _, resource := range chk.resources {
			d := e.decide(a, chk, resource)
			if x.Checks = append(x.Checks, d); d.Effect == Deny || x.Effect == Allow {
				x.Effect = d.Effect
			}
		}
		if x.Effect == Deny {
			break
		}
	}
	if x.Withheld {
		x.Effect = Deny
	}
	return x, nil
}

// sessionOf returns a session such as a would run in.
func sessionOf(a *agent) *session {
	if a.Primary() {
		return &session{agent: a}
	}
	return new(session).child(a)
}

// callFor returns the tool call that puts a resource to the rules of an action.
func (e *Engine) callFor(action, resource string) (t tool, arguments string, ok bool) {
	name, args := action, map[string]string{}
	switch action {
	case "read":
		args["path"] = e.place.ExpandHome(resource)
	case "edit":
		name, args["path"], args["content"] = "write", e.place.ExpandHome(resource), ""
	case "glob", "grep":
		args["pattern"] = resource
	case "shell":
		args["command"] = resource
	case "skill":
		args["id"] = resource
	case "subagent":
		args["agent"], args["prompt"] = resource, ""
	}
	t, ok = lookupTool(name)
	encoded, _ := json.Marshal(args) // strings always encode
	return t, string(encoded), ok
}
