package compare

import (
	"slices"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/scenario"
)

// A Point is a place in one run.
type Point struct {
	Event   int    // an index in its events; -1 before the first
	Caption string // what there is to notice, for someone who knows no transcript
}

// Checkpoint matches a point of each run of a result that has changes: where
// they part under the line that the script marks or, if mark is 0, where they
// first do.
func (r Result) Checkpoint(s *scenario.Scenario, mark int) [2]Point {
	change := r.Changes[0]
	if mark > 0 {
		first := causes(s)[mark]
		i := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Line == first })
		if i < 0 {
			return [2]Point{r.Runs[Before].Checkpoint(s, mark), r.Runs[After].Checkpoint(s, mark)}
		}
		change = r.Changes[i]
	}
	steps := align(s, r.Runs)[change.Line]
	var points [2]Point
	for _, side := range sides() {
		points[side] = Point{Event: lastBy(r.Runs[side].Events, change.Line), Caption: caption(change, side)}
		// Without a differing event, it is the request or an assertion that differs.
		items := steps[side].items
		if n := agree(steps); n < len(items) {
			points[side].Event = items[n].index
		}
	}
	return points
}

// Checkpoint is the point to hold at in a run on its own: the first prompt or
// else the last event under the line that the script marks or, if mark is 0, of
// the whole run.
func (r Run) Checkpoint(s *scenario.Scenario, mark int) Point {
	line := causes(s)[mark]
	if i := slices.IndexFunc(r.Events, func(e event.Event) bool { return e.Kind == event.Ask && (mark == 0 || e.Line == line) }); i >= 0 {
		return Point{Event: i}
	}
	if mark == 0 {
		return Point{Event: len(r.Events) - 1}
	}
	return Point{Event: lastBy(r.Events, mark)}
}

// lastBy is the index of the last event caused by a line up to this one.
func lastBy(events []event.Event, line int) int {
	for i, e := range slices.Backward(events) {
		if e.Line <= line {
			return i
		}
	}
	return -1
}
