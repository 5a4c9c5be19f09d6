package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suggest"
)

// An Agent is a mode that the user can pick, a subagent, or both.
type Agent struct {
	Name        string
	Description string
	Mode        AgentMode
	Hidden      bool   // left out of the Tab order
	Pos         Pos    // where the config defines or changes it; zero if it does not
	Rules       []Rule // all that apply to it, weakest layer first
}

// Primary reports whether the user can pick a as the mode.
func (a Agent) Primary() bool { return a.Mode != config.Subagent }

// agent adds what the engine derives from an Agent, once and on demand.
type agent struct {
	Agent
	prompt   string
	reminder string // added to each user message
	steps    *int   // requests in a turn; nil for any number

	layers   [][]Rule // its rules, of which agents share all but their own
	policy   permission.Policy
	rankings map[string]permission.Ranking
	prefixes map[standing]*prefix
}

func (a *agent) ranking(action string) permission.Ranking {
	ranking, ok := a.rankings[action]
	if !ok {
		if a.rankings == nil {
			a.rankings = map[string]permission.Ranking{}
		}
		ranking = a.policy.Rank(action, a.layers...)
		a.rankings[action] = ranking
	}
	return ranking
}

// resolveAgents lays the config over the built-in agents, and adds the custom ones.
func (e *Engine) resolveAgents() []*agent {
	agents := e.builtinAgents()
	builtin := len(agents)
	own := map[string][]Rule{}
	var disabled []string
	for _, c := range e.config.Agents {
		i := slices.IndexFunc(agents[:builtin], func(a *agent) bool { return a.Name == c.Name })
		switch custom := (&agent{Agent: Agent{Name: c.Name, Mode: e.customMode()}}); {
		case i < 0:
			i = len(agents)
			agents = append(agents, custom)
		case c.Replaces:
			agents[i] = custom
		}
		a := agents[i]
		a.Pos, a.Hidden, a.steps, own[a.Name] = c.Pos, c.Hidden, c.Steps, c.Rules
		a.Mode, a.Description, a.prompt = cmp.Or(c.Mode, a.Mode), cmp.Or(c.Description, a.Description), cmp.Or(c.Prompt, a.prompt)
		if c.Disabled || isHousekeeping(c.Name) {
			disabled = append(disabled, c.Name)
		}
	}
	if e.profile.sortsAgents {
		slices.SortFunc(agents[builtin:], func(a, b *agent) int { return cmp.Compare(a.Name, b.Name) })
	}
	agents = slices.DeleteFunc(agents, func(a *agent) bool { return slices.Contains(disabled, a.Name) })

	defaults, closing := e.defaultRules(), e.closingRules()
	for _, a := range agents {
		a.policy = e.profile.rules
		a.layers = [][]Rule{defaults, a.Rules, e.config.Rules, own[a.Name], closing}
	}
	return agents
}

// isHousekeeping reports whether a config's agent only tunes titles or summaries.
func isHousekeeping(name string) bool {
	return name == "title" || name == "summary" || name == "compaction"
}

func (e *Engine) customMode() AgentMode {
	if e.profile.customArePrimary {
		return config.Primary
	}
	return config.Both
}

func (e *Engine) lookupAgent(name string) (*agent, error) {
	for _, a := range e.agents {
		if a.Name == name {
			return a, nil
		}
	}
	return nil, unknownAgent(name, e.agents)
}

func (e *Engine) lookupMode(name string) (*agent, error) {
	switch a, err := e.lookupAgent(name); {
	case err != nil:
		return nil, unknownAgent(name, e.tabOrder())
	case !a.Primary():
		return nil, fmt.Errorf("agent %q is a subagent, not a mode; reach it through the subagent tool", name)
	default:
		return a, nil
	}
}

func unknownAgent(name string, choices []*agent) error {
	names := make([]string, len(choices))
	for i, a := range choices {
		names[i] = a.Name
	}
	return fmt.Errorf("unknown agent %q; %s", name, suggest.Hint(name, names))
}

func (e *Engine) defaultAgent() (*agent, error) {
	if named := e.config.DefaultAgent; named.Text != "" {
		a, err := e.lookupMode(named.Text)
		if err == nil && a.Hidden {
			err = fmt.Errorf("agent %q is hidden; name another, or remove its hidden key", a.Name)
		}
		if err == nil {
			return a, nil
		}
		fault := source.Errorf(named.Pos, "default_agent: %s", strings.ReplaceAll(err.Error(), strconv.Quote(named.Text), strconv.Quote(named.Written)))
		if !e.profile.config.DropInvalid {
			return nil, fault
		}
		e.problems = append(e.problems, fault)
	}
	if order := e.tabOrder(); len(order) > 0 {
		return order[0], nil
	}
	return nil, errors.New("the config leaves no primary agent; enable build or add one")
}

func (e *Engine) tabOrder() []*agent {
	return slices.DeleteFunc(slices.Clone(e.agents), func(a *agent) bool { return !a.Primary() || a.Hidden })
}
