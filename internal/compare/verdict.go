package compare

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/term"
)

// A tally counts the edits of one kind. Under one line, an edit on each side
// makes one that has changed.
type tally struct{ removed, added, changed int }

func count(changes []Change, kind Kind) tally {
	var t tally
	for _, change := range changes {
		var n [2]int
		for _, edit := range change.Edits {
			if edit.Kind == kind {
				n[edit.Side]++
			}
		}
		both := min(n[Before], n[After])
		t = tally{t.removed + n[Before] - both, t.added + n[After] - both, t.changed + both}
	}
	return t
}

// A wording says how to count one kind of edit.
type wording struct {
	kind                    Kind
	noun                    string
	removed, added, changed string
}

func plainly[K ~string](kind K, noun string) wording {
	return wording{Kind(kind), noun, "removed", "added", "changed"}
}

func wordings() []wording {
	return []wording{
		plainly(event.Ask, "permission request"),
		plainly(event.Resolved, "rule"),
		plainly(event.Toast, "toast"),
		plainly(event.Mode, "mode switch"),
		{Agent, "request", "", "", "from another agent"},
		{Listed, "skill list", "shorter", "longer", "changed"},
		{Offered, "tool list", "shorter", "longer", "changed"},
		plainly(event.Prefix, "cache break"),
		plainly(event.Session, "session"),
		plainly(event.Prune, "pruning"),
		plainly(event.Compact, "compaction"),
		plainly(event.Retry, "retry"),
		plainly(event.Error, "error"),
		plainly(event.Hang, "hang"),
		{Ended, "turn", "no longer cut short", "cut short", ""},
		plainly(event.User, "message"),
		plainly(event.Call, "call"),
		plainly(event.Say, "answer"),
		plainly(event.Result, "result"),
		{Failed, "script line", "no longer failing", "newly failing", "failing differently"},
		plainly(Request, "sent line"),
	}
}

// verdict sums up changes in one line.
func verdict(changes []Change) string {
	if len(changes) == 0 {
		return "no difference"
	}
	// After a hang, there are results that nobody has seen.
	complete := count(changes, Kind(event.Hang)) == tally{}
	var parts []string
	for _, w := range wordings() {
		t := count(changes, w.kind)
		parts = append(parts, w.phrase(t.removed, w.removed), w.phrase(t.added, w.added), w.phrase(t.changed, w.changed))
		if w.kind == Kind(event.Result) && t == (tally{}) && complete {
			parts = append(parts, "results identical")
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func (w wording) phrase(n int, verb string) string {
	if n == 0 {
		return ""
	}
	return term.Count(n, w.noun) + " " + verb
}
