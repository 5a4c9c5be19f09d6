package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/config"
)

// How deep subagents nest, unless config says otherwise, and whatever it says.
const (
	defaultDepth = 1
	maxDepth     = 64
)

// subagentList says whom the subagent tool's description names.
type subagentList string

const (
	listNobody  subagentList = "none"
	listVisible subagentList = "visible"
)

func (e *Engine) prepareSubagent(s *session, args *arguments) (operation, error) {
	name, prompt := args.text("agent"), args.text("prompt")
	if limit := min(valueOr(e.config.SubagentDepth, defaultDepth), maxDepth); s.depth >= limit {
		return operation{}, failure("Subagent depth limit reached (%d). subagent_depth raises it.", limit)
	}
	a, unfit := e.lookupSubagent(name)
	if unfit != nil && e.profile.findsSubagentFirst {
		return operation{}, unfit
	}
	chk := savingItself("subagent", name)
	if e.profile.alwaysSavesAllAgents {
		chk = savingAll("subagent", name)
	}
	return operation{[]check{chk}, func(ctx context.Context) (output, error) {
		if unfit != nil {
			return output{}, unfit
		}
		return e.delegate(ctx, s.child(a), prompt)
	}}, args.err
}

func (e *Engine) lookupSubagent(name string) (*agent, error) {
	a, err := e.lookupAgent(name)
	switch {
	case err != nil:
		return nil, failure("Unknown agent: %s", name)
	case a.Mode == config.Primary && !e.profile.delegatesToAny:
		return nil, failure("Agent %s is a mode, and cannot run as a subagent.", name)
	}
	return a, nil
}

func (e *Engine) delegate(ctx context.Context, child *session, prompt string) (output, error) {
	e.emit(child, SessionOpened{child.agent.Name, Delegated})
	answer, err := e.runTurn(ctx, child, prompt)
	if _, refused := errors.AsType[*ProviderError](err); refused || errors.Is(err, ErrOverflow) {
		e.emit(child, SubagentFailed{err})
	} else if !errors.Is(err, errInterrupted) {
		return e.head(output{text: "<subagent>\n" + answer + "\n</subagent>", payload: answer}), err
	}
	return output{}, failure("The subagent stopped: %v", err)
}

// subagentsOf returns the lines that end the subagent tool's description for an agent.
func (e *Engine) subagentsOf(caller *agent) string {
	if e.profile.subagentList == listNobody {
		return ""
	}
	var lines []string
	for _, a := range e.agents {
		unseen := a.Hidden && e.profile.subagentList == listVisible
		if a.Mode != config.Primary && !unseen && caller.ranking("subagent").Decide(a.Name).Effect != Deny {
			lines = append(lines, "\n- "+a.Name+": "+cmp.Or(a.Description, "Only when the user asks for it."))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func (e *Engine) preparePlanEnter(s *session, _ *arguments) (operation, error) {
	return e.prepareSwitch(s, "plan_enter", planMode), nil
}

func (e *Engine) preparePlanExit(s *session, _ *arguments) (operation, error) {
	return e.prepareSwitch(s, "plan_exit", buildMode), nil
}

func (e *Engine) prepareSwitch(s *session, action, mode string) operation {
	chk := savingItself(action, "*")
	chk.allowance = true // a switch is never a question, even under "*": "ask"
	return operation{[]check{chk}, func(context.Context) (output, error) {
		a, err := e.lookupMode(mode)
		if err != nil {
			return output{}, failure("There is no %s mode.", mode)
		}
		e.setMode(s, a)
		return output{text: "The mode is now " + mode + "."}, nil
	}}
}
