package compare

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/event"
)

// caption says what one side does where the sides part.
func caption(change Change, side Side) string {
	first := func(side Side, failure bool) int {
		return slices.IndexFunc(change.Edits, func(e Edit) bool { return e.Side == side && (e.Kind == Failed) == failure })
	}
	if i := first(side, false); i >= 0 {
		return change.Edits[i].happens()
	}
	if i := first(side.other(), false); i >= 0 {
		return change.Edits[i].doesNotHappen()
	}
	if i := first(side, true); i >= 0 {
		return "A check fails at " + change.Edits[i].subject()
	}
	return "The check that fails on the other side holds here."
}

// subject is an edit's text without its kind.
func (e Edit) subject() string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(e.Text), string(e.Kind)))
}

func (e Edit) happens() string {
	switch e.Kind {
	case Kind(event.Ask):
		return "The agent stops here and waits for you."
	case Kind(event.Toast):
		return "The switch is refused, and a notice says why."
	case Kind(event.Mode):
		return "The mode changes to " + e.event.Agent + "."
	case Kind(event.Result):
		return outcome(e.event.Status)
	case Kind(event.Prune), Kind(event.Compact):
		if len(e.event.Kept) > 0 {
			return "The model still has what is kept, word for word."
		}
		return "Nothing is kept: the model has lost all that is dropped."
	case Listed:
		return "Only here is the model told of: " + e.subject()
	case Offered:
		return "Only here is the model offered: " + e.subject()
	default:
		return "Only here: " + string(e.Kind) + " " + e.subject()
	}
}

func outcome(status event.Status) string {
	switch status {
	case event.OK:
		return "The call goes through, with this result."
	case event.Denied:
		return "A rule denies the call."
	case event.Rejected:
		return "The call is rejected."
	case event.Unavailable:
		return "The model was not offered this tool."
	default:
		return "The call fails."
	}
}

func (e Edit) doesNotHappen() string {
	switch e.Kind {
	case Kind(event.Ask):
		return "No prompt: the agent carries straight on."
	case Listed:
		return "Here the model is not told of: " + e.subject()
	case Offered:
		return "Here the model is not offered: " + e.subject()
	default:
		return "Not here: " + string(e.Kind) + " " + e.subject()
	}
}
