package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// doomLoopCalls is how many identical calls in a row make a doom_loop check.
const doomLoopCalls = 3

// A call is one tool call under way.
type call struct {
	ToolCall
	session *session
	// rejection is the user's "no" to an earlier call of the same response, which
	// settles this one's requests too.
	rejection *Reply
}

// A refusal is a tool's failure as the model sees it. Any other error from a tool ends the turn.
type refusal struct {
	status  Status
	message string
}

func (r *refusal) Error() string { return r.message }

func failure(format string, args ...any) error {
	return &refusal{Failed, fmt.Sprintf(format, args...)}
}

// runCalls runs the calls of one response in order. Each gets a result, even if the turn ends.
func (e *Engine) runCalls(ctx context.Context, s *session, calls []ToolCall) error {
	mode := s.agent
	var rejection *Reply
	looping := false
	for i, toolCall := range calls {
		c := call{ToolCall: toolCall, session: s, rejection: rejection}
		e.emit(s, CallStarted{toolCall})
		if e.profile.asksOnRepeats && !looping && repeats(calls[:i+1]) {
			// The call runs whatever the answer; a "no" ends the turn afterwards.
			looping = e.pass(ctx, &call{ToolCall: toolCall, session: s}, savingItself(actionDoomLoop, c.Name)) != nil
		}
		if err := e.runCall(ctx, &c); err != nil {
			for _, unanswered := range calls[i:] {
				s.history.add(Message{Role: RoleTool, CallID: unanswered.ID, Text: "The call was aborted."}, mark{failed: true})
			}
			return err
		}
		rejection = c.rejection
	}
	if s.agent != mode && s.agent.reminder != "" {
		s.history.addUser(s.agent.reminder)
	}
	if looping || rejection != nil && rejection.Message == "" && !e.config.ContinueOnReject {
		return errInterrupted
	}
	return nil
}

func repeats(calls []ToolCall) bool {
	if len(calls) < doomLoopCalls {
		return false
	}
	last := calls[len(calls)-1]
	return !slices.ContainsFunc(calls[len(calls)-doomLoopCalls:], func(c ToolCall) bool {
		return c.Name != last.Name || c.Arguments != last.Arguments
	})
}

func (e *Engine) runCall(ctx context.Context, c *call) error {
	status := OK
	out, err := e.execute(ctx, c)
	if r, ok := errors.AsType[*refusal](err); ok {
		status, out = r.status, output{text: r.message, payload: r.message}
	} else if err != nil {
		return err
	}
	spared := c.Name == "skill" && e.profile.keepSkills != keepSkillsNever
	c.session.history.add(Message{Role: RoleTool, CallID: c.ID, Text: out.text}, mark{skill: out.skill, spared: spared, failed: status != OK})
	e.emit(c.session, CallEnded{CallID: c.ID, Status: status, Output: out.text, Payload: out.payload})
	return nil
}

func (e *Engine) execute(ctx context.Context, c *call) (output, error) {
	op, err := e.prepare(c.session, c.ToolCall)
	if err != nil {
		e.explainWithheld(c)
		return output{}, err
	}
	for _, chk := range op.checks {
		if chk.unless != nil {
			if err := chk.unless(); err != nil {
				return output{}, err
			}
		}
		if err := e.pass(ctx, c, chk); err != nil {
			return output{}, err
		}
	}
	return op.run(ctx)
}

func (e *Engine) prepare(s *session, c ToolCall) (operation, error) {
	if e.outOfSteps(s) {
		return operation{}, failure("Tools are off after the maximum number of steps.")
	}
	if !e.prefix(s.agent, s.standing()).offers(c.Name) {
		return operation{}, &refusal{Unavailable, fmt.Sprintf("No tool named %q is available.", c.Name)}
	}
	t, ok := lookupTool(c.Name)
	if !ok {
		return operation{}, failure("The tool %s is not modelled.", c.Name)
	}
	return t.prepare(e, s, e.parseArguments(c.Arguments))
}

// explainWithheld reports the rule, if there is one, that kept a call's tool from being offered.
func (e *Engine) explainWithheld(c *call) {
	a := c.session.agent
	if t, ok := lookupTool(c.Name); ok && !e.offers(a, c.session.standing(), t) {
		if d := a.ranking(t.action).Decide("*"); d.Effect == Deny {
			e.emit(c.session, Decided{CallID: c.ID, Agent: a.Name, Decision: d})
		}
	}
}
