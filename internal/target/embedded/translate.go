package embedded

import (
	"errors"
	"fmt"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/fakeprovider"
	"github.com/skillsim/skillsim/internal/secret"
)

func translate(e engine.Event) event.Event {
	switch e := e.(type) {
	case engine.CallStarted:
		return event.Event{Kind: event.Call, Call: fakeprovider.CallNumber(e.Call.ID)}
	case engine.Decided:
		return event.Event{Kind: event.Decision, Call: fakeprovider.CallNumber(e.CallID), Check: new(Check(e.Agent, e.Decision))}
	case engine.Asked:
		return event.Event{
			Kind: event.Ask, Call: fakeprovider.CallNumber(e.Request.CallID),
			Action: e.Request.Action, Resources: e.Request.Resources, Save: e.Request.Save,
			Reply: string(e.Reply.Answer), Text: e.Reply.Message,
		}
	case engine.CallEnded:
		return event.Event{Kind: event.Result, Call: fakeprovider.CallNumber(e.CallID), Status: event.Status(e.Status), Text: e.Payload, Raw: e.Output}
	case engine.ModeChanged:
		return event.Event{Kind: event.Mode, Agent: e.Agent}
	case engine.Toast:
		return event.Event{Kind: event.Toast, Text: e.Text}
	case engine.SessionOpened:
		return event.Event{Kind: event.Session, Agent: e.Agent, Reason: event.Reason(e.Origin)}
	case engine.SubagentFailed:
		shown, _ := failed(e.Err)
		return shown
	case engine.Pruned:
		return event.Event{Kind: event.Prune, Cleared: callNumbers(e.Cleared), Kept: callNumbers(e.Kept)}
	case engine.Compacted:
		return event.Event{Kind: event.Compact, Reason: event.Reason(e.Trigger), Text: e.Summary, Cleared: callNumbers(e.Cleared), Kept: callNumbers(e.Kept)}
	}
	panic(fmt.Sprintf("no translation for %T", e))
}

// failed returns the event for an error, if it is one that an agent shows its user.
func failed(err error) (e event.Event, shown bool) {
	switch _, refused := errors.AsType[*engine.ProviderError](err); {
	case refused:
		e.Reason = event.ProviderError
	case errors.Is(err, engine.ErrOverflow):
		e.Reason = event.Overflow
	case errors.Is(err, engine.ErrNothingToCompact):
		e.Reason = event.NothingToCompact
	default:
		return e, false
	}
	e.Kind, e.Raw = event.Error, err.Error()
	return e, true
}

func callNumbers(ids []string) []int {
	var numbers []int
	for _, id := range ids {
		numbers = append(numbers, fakeprovider.CallNumber(id))
	}
	return numbers
}

// Check returns an agent's decision as events carry it.
func Check(agent string, d engine.Decision) event.Check {
	check := event.Check{Agent: agent, Action: d.Action, Resource: d.Resource, Effect: string(d.Effect), By: string(d.By)}
	for i, r := range d.Matched {
		rule := Rule(r)
		if i == 0 {
			check.Rule = &rule
		} else {
			check.Beaten = append(check.Beaten, rule)
		}
	}
	return check
}

// Rule returns a rule as events carry it, less any credential in its pattern.
func Rule(r engine.Rule) event.Rule {
	pattern := r.AsWritten()
	if r.Pos.File != "" { // a built-in rule holds none, and looking is slow
		pattern = secret.Hide(pattern)
	}
	return event.Rule{Action: r.Action, Pattern: pattern, Effect: string(r.Effect), Layer: r.Layer.String(), File: r.Pos.File, Line: r.Pos.Line}
}
