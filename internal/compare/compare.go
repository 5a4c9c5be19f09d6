// Package compare finds what changed between two runs of one scenario.
//
// Runs are aligned by script line, because call numbers drift apart as soon as a
// turn ends early on one side. Events are compared as goldens word them.
package compare

import (
	"maps"
	"slices"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/scenario"
)

// A Side is one of the two runs.
type Side int

// The two sides.
const (
	Before Side = iota
	After
)

func (s Side) String() string { return [...]string{"before", "after"}[s] }

// MarshalText writes a side by its name.
func (s Side) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Side) other() Side { return 1 - s }

func sides() [2]Side { return [2]Side{Before, After} }

// A Run is what happened on one side.
type Run struct {
	player.Outcome
	Sent Sent // empty unless requests are compared too
}

// A Kind says what an [Edit] is about: the kind of an event, or one of these.
type Kind string

// What can differ besides events.
const (
	Listed  Kind = "listed"  // skills that only this side tells the model of
	Offered Kind = "offered" // tools that only this side offers
	Agent   Kind = "agent"   // the agent that asks the model
	Ended   Kind = "ended"   // the turn ends here, and on the other side goes on
	Failed  Kind = "failed"  // a line of the script
	Request Kind = "sent"    // the text of a request
)

// An Edit is something that happened on one side only.
type Edit struct {
	Side    Side     `json:"side"`
	Kind    Kind     `json:"kind"`
	Text    string   `json:"text"`              // one line, safe to print
	Details []string `json:"details,omitempty"` // likewise

	event *event.Event // nil for the kinds above
}

// A Change is all that differs under one line of the script.
type Change struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"` // the line as written
	Edits []Edit `json:"edits"`
}

// A step is what one side did under one line of the script.
type step struct {
	items    []item
	requests []item
	checks   []*event.Check
	failures []player.Failure
	sent     string
}

// An item is an event with its place in the run and its words in a golden.
type item struct {
	*event.Event
	index int
	text  string
}

// changes returns the changes from one run of a scenario to another, by line.
func changes(s *scenario.Scenario, runs [2]Run) []Change {
	var changes []Change
	listings := listings{}
	lines := align(s, runs)
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		steps := lines[line]
		edits := slices.Concat(eventEdits(steps), listings.edits(steps), endEdits(steps), failureEdits(steps), sentEdits(steps))
		if len(edits) > 0 {
			changes = append(changes, Change{Line: line, Cause: sourceOf(s, line), Edits: edits})
		}
		// A hang ends its run, so all that follows on the other side would differ.
		if steps[Before].hung() || steps[After].hung() {
			break
		}
	}
	return changes
}

func (s step) hung() bool {
	return slices.ContainsFunc(s.items, func(it item) bool { return it.Kind == event.Hang })
}
