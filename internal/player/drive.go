package player

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/fakeprovider"
	"github.com/skillsim/skillsim/internal/scenario"
)

// drive makes s the line whose events the next assertions look at.
func (p *player) drive(s step) {
	p.driving = s
	p.log.window = p.log.window[:0]
}

func (p *player) userMove(s step) error {
	p.drive(s)
	p.turn = turn{refused: map[event.SessionID]int{}}
	defer p.turn.finish()
	switch op := s.Op.(type) {
	case scenario.User:
		p.turn.unanswered = true
		p.emit(event.Event{Kind: event.User, Text: op.Text})
		return p.agent.Prompt(p.ctx, op.Text)
	case scenario.Agent:
		return p.refusal(p.agent.Select(p.ctx, op.Name))
	case scenario.Switch:
		return p.refusal(p.agent.Switch(p.ctx, op.Name))
	case scenario.Tab:
		return p.refusal(p.agent.Tab(p.ctx, op.Back))
	case scenario.Resume:
		return p.refusal(p.agent.Resume(p.ctx, op.Session))
	case scenario.Compact:
		p.turn.summary = op.Summary
		return p.agent.Compact(p.ctx)
	default:
		return p.agent.NewSession(p.ctx)
	}
}

// refusal makes an agent's "no such mode" or "no such session" a failure of the
// line, after which the script can go on.
func (p *player) refusal(err error) error {
	if err == nil || p.ctx.Err() != nil || errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	p.failf("%v", err)
	return nil
}

// Approve answers a prompt as the latest answer line says.
func (p *player) Approve(context.Context, engine.PermissionRequest) (engine.Reply, error) {
	return p.reply, nil
}

// Summary answers a request for a summary.
func (p *player) Summary() string { return cmp.Or(p.turn.summary, p.summary) }

// Next plays on until a line answers the request. Where none can, the answer
// is empty, which ends the turn.
func (p *player) Next(req fakeprovider.Request) (fakeprovider.Answer, error) {
	session := event.SessionID(req.Session)
	if status, ok := p.turn.refused[session]; ok {
		delete(p.turn.refused, session)
		p.emit(event.Event{Kind: event.Retry, Session: session, Text: "after " + strconv.Itoa(status)})
	}
	p.observe(req)
	if !p.turn.asks(session.Depth()) {
		return fakeprovider.Answer{}, nil
	}
	for !p.over && p.next < len(p.steps) && p.steps[p.next].Role != scenario.UserMove {
		switch s := p.take(); {
		case s.Role != scenario.ModelMove:
			p.stopOn(p.inBetween(s))
		case !p.skipsChildLine(s):
			return p.modelMove(s, session)
		}
	}
	if p.over {
		return fakeprovider.Answer{}, errOver
	}
	// Whatever closing the turn causes is the doing of its last driving line.
	p.step = p.driving
	return p.withUsage(fakeprovider.Answer{}), nil
}

func (p *player) modelMove(s step, session event.SessionID) (fakeprovider.Answer, error) {
	p.drive(s)
	switch op := s.Op.(type) {
	case scenario.Fail:
		if op.Err.Code != engine.CodeOverflow { // which shows as a summary
			p.turn.refused[session] = op.Err.Status
		}
		return fakeprovider.Answer{}, &op.Err
	case scenario.Say:
		p.turn.said(session.Depth())
		p.emit(event.Event{Kind: event.Say, Session: session, Text: op.Text})
		return p.withUsage(fakeprovider.Answer{Text: op.Text}), nil
	default:
		return p.withUsage(fakeprovider.Answer{Calls: p.calls(s, session)}), nil
	}
}

// calls numbers the call of line s, and those of the also lines under it.
func (p *player) calls(s step, session event.SessionID) []engine.ToolCall {
	lines := []step{s}
	for p.next < len(p.steps) {
		if call, ok := p.steps[p.next].Op.(scenario.Call); !ok || !call.Also {
			break
		}
		lines = append(lines, p.take())
	}
	p.step = s
	var calls []engine.ToolCall
	var children []int
	for _, line := range lines {
		call := line.Op.(scenario.Call)
		p.log.calls = append(p.log.calls, scriptedCall{Call: call, line: line.Line})
		number := len(p.log.calls)
		calls = append(calls, engine.ToolCall{ID: fakeprovider.CallID(number), Name: call.Tool, Arguments: call.JSON})
		if call.Tool == scenario.SubagentTool {
			children = append(children, number)
		}
	}
	p.turn.delegate(children, session.Depth()+1)
	return calls
}

func (p *player) withUsage(answer fakeprovider.Answer) fakeprovider.Answer {
	answer.Input, answer.Output = p.usage.Input, p.usage.Output
	p.usage = scenario.Usage{}
	return answer
}

// skipsChildLine disposes of a line that belongs to a subagent which is over or never started.
func (p *player) skipsChildLine(s step) bool {
	child := p.turn.idleChild(s.says)
	if child == nil {
		return false
	}
	_, isSay := s.Op.(scenario.Say)
	switch {
	case isSay:
		p.turn.closeChild()
	case child.started:
		p.failf("the subagent's turn is already over").Details = p.happened()
	default:
		p.failf("this line is the subagent's, which never started").Details = p.happened()
	}
	return true
}

// outOfTurn plays a line of the model's when nothing asks the model.
func (p *player) outOfTurn(s step) {
	if p.skipsChildLine(s) {
		return
	}
	if _, isSay := s.Op.(scenario.Say); isSay && p.turn.unanswered {
		p.turn.unanswered = false
		return
	}
	p.failf("the turn is already over, so the model is not asked").Details = p.happened()
}
