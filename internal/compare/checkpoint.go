package compare

import (
	"cmp"
	"math"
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
		i := slices.IndexFunc(r.Changes, func(c Change) bool { return first <= c.Line && c.Line <= mark })
		if i < 0 {
			return [2]Point{r.Runs[Before].Checkpoint(s, mark), r.Runs[After].Checkpoint(s, mark)}
		}
		change = r.Changes[i]
	}
	steps := align(s, r.Runs)[change.Line]
	var points [2]Point
	for _, side := range sides() {
		points[side] = Point{Event: lastBy(r.Runs[side].Events, change.Line), Caption: caption(change, side)}
		// A side with no event of its own here is shown at the line's end.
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
	first, last := causes(s)[mark], cmp.Or(mark, math.MaxInt)
	if i := slices.IndexFunc(r.Events, func(e event.Event) bool { return e.Kind == event.Ask && first <= e.Line && e.Line <= last }); i >= 0 {
		return Point{Event: i}
	}
	return Point{Event: lastBy(r.Events, last)}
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
