package engine

import (
	"context"
	"errors"

	"github.com/skillsim/skillsim/internal/config"
)

// MaxDepth is how deep subagents nest: the one at that depth is not offered the subagent tool.
const MaxDepth = 3

func (e *Engine) prepareSubagent(s *session, arguments string) (operation, error) {
	var args struct{ Agent, Prompt required }
	if err := decode(arguments, &args, &args.Agent, &args.Prompt); err != nil {
		return operation{}, err
	}
	return operation{
		checks: []check{e.checkOne("subagent", args.Agent.text)},
		run: func(ctx context.Context) (output, error) {
			return e.delegate(ctx, s, args.Agent.text, args.Prompt.text)
		},
	}, nil
}

func (e *Engine) delegate(ctx context.Context, parent *session, name, prompt string) (output, error) {
	a, err := e.lookupAgent(name)
	if err != nil {
		return output{}, failure("Unknown agent: %s", name)
	}
	if a.Mode == config.Primary && !e.profile.delegatesToAny {
		return output{}, failure("Agent %s is a mode, and cannot run as a subagent.", name)
	}
	child := parent.child(a)
	e.emit(child, SessionOpened{a.Name, Delegated})
	answer, err := e.runTurn(ctx, child, prompt)
	if _, refused := errors.AsType[*ProviderError](err); refused || errors.Is(err, errInterrupted) || errors.Is(err, ErrOverflow) {
		return output{}, failure("The subagent stopped: %v", err)
	}
	return output{text: "<subagent>\n" + answer + "\n</subagent>", payload: answer}, err
}

func (e *Engine) preparePlanEnter(s *session, _ string) (operation, error) {
	return e.prepareSwitch(s, "plan_enter", planMode), nil
}

func (e *Engine) preparePlanExit(s *session, _ string) (operation, error) {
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
