package config

import (
	"regexp"
	"slices"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suggest"
)

// An agentDraft is an agent that later files may still change.
type agentDraft struct {
	Agent
	rules table
}

// A definition is what one place says about an agent.
type definition struct {
	name     string
	node     document.Node
	layer    permission.Layer
	newer    bool    // it has the keys system, disabled and permissions
	primary  bool    // it is a mode, whatever it says
	optional bool    // a fault in it stops nothing
	body     *string // the prompt of a Markdown agent
}

// applyAgents reads a file's agents. They have three keys, and where one name
// stands under several, a profile with lists takes the newest and any other the oldest.
func (l *loader) applyAgents(root document.Node) {
	keys := []string{"agents", "mode", "agent"}
	if !l.policy.Lists {
		keys = []string{"agent", "agents"}
		l.modes = append(l.modes, l.definitions(root, "mode")...)
	}
	taken := map[string]source.Pos{}
	for _, key := range keys {
		for _, d := range l.definitions(root, key) {
			if winner, ok := taken[d.name]; ok {
				l.drop(source.Errorf(d.node.Pos, "line %d also defines agent %s", winner.Line, d.name).WithHint("join the two"), "this entry is ignored")
			} else if l.define(d) {
				taken[d.name] = d.node.Pos
			}
		}
	}
}

func (l *loader) definitions(root document.Node, key string) []definition {
	var all []definition
	for _, n := range l.items(root.Get(key), document.Map) {
		l.refuseList(n)
		newer := key == "agents"
		all = append(all, definition{name: n.Key, node: n, layer: permission.AgentConfig, newer: newer, primary: key == "mode", optional: newer})
	}
	return all
}

// define lays d over its agent, wholly or not at all, and reports which.
func (l *loader) define(d definition) bool {
	draft, known := l.agents[d.name]
	if draft.Disabled && l.policy.DisableForgets {
		draft = agentDraft{Agent: Agent{Replaces: true}}
	}
	before := len(l.faults)
	if l.expect(d.node, document.Map) {
		l.fillDraft(&draft, d)
	}
	if len(l.faults) > before {
		if d.optional || l.policy.DropInvalid {
			l.forgive(before, "all that is said of agent "+d.name+" here is ignored")
		}
		return false
	}
	if !known {
		l.agentNames = append(l.agentNames, d.name)
	}
	l.agents[d.name] = draft
	return true
}

func (l *loader) fillDraft(draft *agentDraft, d definition) {
	n := d.node
	draft.Name, draft.Pos = d.name, n.Pos
	l.setString(&draft.Description, n.Get("description"))
	l.setBool(&draft.Hidden, n.Get("hidden"))
	l.setMode(&draft.Mode, n.Get("mode"))
	if d.newer {
		l.setString(&draft.Prompt, n.Get("system"))
		l.setBool(&draft.Disabled, n.Get("disabled"))
		draft.rules = append(draft.rules, l.permissionList(n.Get("permissions"), d.layer)...)
		l.passOver(n, "the newer form of an agent", `use "permissions", "system" and "disabled"`, "permission", "tools", "prompt", "disable")
	} else {
		l.setString(&draft.Prompt, n.Get("prompt"))
		l.setBool(&draft.Disabled, n.Get("disable"))
		draft.rules = l.combine(draft.rules, l.agentRules(n, d.layer))
		l.setSteps(&draft.Steps, n.Get("maxSteps"))
		l.checkOlderSettings(n)
		l.passOver(n, "the older form of an agent", `use "permission", "prompt" and "disable"`, "permissions", "system", "disabled")
	}
	l.setSteps(&draft.Steps, n.Get("steps"))
	l.noteMisspelt(n)
	if d.primary {
		draft.Mode = Primary
	}
	if d.body != nil {
		draft.Prompt = *d.body
	}
}

func (l *loader) setMode(field *AgentMode, n document.Node) {
	if !l.expect(n, document.String) {
		return
	}
	if modes := []string{string(Primary), string(Subagent), string(Both)}; !slices.Contains(modes, n.Text) {
		l.reject(source.Errorf(n.Pos, "%q is not a mode", n.Text).WithHint(suggest.Hint(n.Text, modes)))
	}
	*field = AgentMode(n.Text)
}

var hexColor = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// checkOlderSettings looks at what changes nothing here, since a fault in it costs the agent.
func (l *loader) checkOlderSettings(n document.Node) {
	l.expect(n.Get("model"), document.String)
	l.expect(n.Get("variant"), document.String)
	l.expect(n.Get("temperature"), document.Number)
	l.expect(n.Get("top_p"), document.Number)
	l.expect(n.Get("options"), document.Map)
	themed := []string{"primary", "secondary", "accent", "success", "warning", "error", "info"}
	color := n.Get("color")
	if color.Kind != document.Missing && !hexColor.MatchString(color.Text) && !slices.Contains(themed, color.Text) {
		l.reject(source.Errorf(color.Pos, "%q is not a color", color.Text).WithHint(`write it as "#RRGGBB", with the quotes, or ` + suggest.Hint("", themed)))
	}
}

func (l *loader) setSteps(field **int, n document.Node) {
	if l.setCount(field, n); n.Kind == document.Number && **field == 0 {
		l.reject(source.Errorf(n.Pos, "%q is %s", n.Key, n.Text).WithHint("make it 1 or more"))
	}
}

// finishAgents returns the agents in the order they were first named.
func (l *loader) finishAgents() []Agent {
	for _, d := range l.modes {
		l.define(d)
	}
	var agents []Agent
	for _, name := range l.agentNames {
		draft := l.agents[name]
		draft.Rules = draft.rules.flatten(l.policy)
		agents = append(agents, draft.Agent)
	}
	return agents
}
