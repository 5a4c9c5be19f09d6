package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/term"
	"github.com/skillsim/skillsim/internal/transcript"
)

// maxResultLines is how much is shown of the difference between two results.
const maxResultLines = 12

// newEdit words a finding as a transcript would.
func newEdit(side Side, kind Kind, text string) Edit {
	return Edit{Side: side, Kind: kind, Text: fmt.Sprintf("%-8s %s", kind, term.Visible(text))}
}

// only returns the elements of mine that are left once each of theirs has
// cancelled one with the same key.
func only[E any](mine, theirs []E, key func(E) string) []E {
	spare := map[string]int{}
	for _, e := range theirs {
		spare[key(e)]++
	}
	var rest []E
	for _, e := range mine {
		if spare[key(e)]--; spare[key(e)] < 0 {
			rest = append(rest, e)
		}
	}
	return rest
}

// agree is how many items both sides have in common before they first part.
func agree(steps *[2]step) int {
	before, after := steps[Before].items, steps[After].items
	n := 0
	for n < min(len(before), len(after)) && before[n].text == after[n].text {
		n++
	}
	return n
}

func eventEdits(steps *[2]step) []Edit {
	n := agree(steps)
	rest := [2][]item{steps[Before].items[n:], steps[After].items[n:]}
	text := func(it item) string { return it.text }
	own := [2][]item{only(rest[Before], rest[After], text), only(rest[After], rest[Before], text)}
	if len(own[Before])+len(own[After]) == 0 {
		own = rest // if anything, the order has changed
	}
	var edits []Edit
	for _, side := range sides() {
		for _, it := range own[side] {
			edit := Edit{Side: side, Kind: Kind(it.Kind), Text: it.text, Details: steps[side].rulesBehind(it.Event), event: it.Event}
			if side == After {
				edit.Details = append(edit.Details, resultDiff(own[Before], it)...)
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// rulesBehind names the user's own rule, if there is one, behind a prompt or a denial.
func (s step) rulesBehind(e *event.Event) []string {
	for _, check := range s.checks {
		asked := e.Kind == event.Ask && check.Effect == "ask" && check.Action == e.Action
		denied := e.Status == event.Denied && check.Effect == "deny"
		if (asked || denied) && check.By == "rule" && check.Rule.File != "" {
			return []string{strings.TrimSpace(transcript.Check(*check)[1])}
		}
	}
	return nil
}

// resultDiff shows where two results of several lines differ, which their heads may not.
func resultDiff(before []item, after item) []string {
	succeeded := func(it item) bool { return it.Kind == event.Result && it.Status == event.OK }
	i := slices.IndexFunc(before, succeeded)
	if i < 0 || !succeeded(after) || strings.HasSuffix(after.text, strings.TrimSpace(after.Text)) {
		return nil
	}
	lines := changedLines(before[i].Text, after.Text)
	if len(lines) > maxResultLines {
		lines = append(lines[:maxResultLines], fmt.Sprintf("and %d more lines", len(lines)-maxResultLines))
	}
	for i, line := range lines {
		lines[i] = transcript.Brief(line)
	}
	return lines
}

// changedLines returns the lines that only one text has, each after its - or +.
func changedLines(before, after string) []string {
	const heading = 3 // diff, --- and +++
	lines := strings.Split(string(diff.Diff("", []byte(before), "", []byte(after))), "\n")
	return slices.DeleteFunc(lines[min(heading, len(lines)):], func(line string) bool {
		return !strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "+")
	})
}

// listings remembers how the sides' latest requests differed, at each depth, so
// that a lasting difference is reported once.
type listings map[int][]Edit

func (l listings) edits(steps *[2]step) []Edit {
	before, after := steps[Before].requests, steps[After].requests
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	var edits []Edit
	for i := range max(len(before), len(after)) {
		pair := [2]item{before[min(i, len(before)-1)], after[min(i, len(after)-1)]}
		depth := pair[Before].Session.Depth()
		if depth != pair[After].Session.Depth() {
			continue // the session events show it
		}
		found := requestEdits(pair)
		edits = append(edits, only(found, l[depth], func(e Edit) string { return e.Side.String() + e.Text })...)
		l[depth] = found
	}
	return edits
}

func requestEdits(requests [2]item) []Edit {
	var edits []Edit
	for _, side := range sides() {
		mine, theirs := requests[side], requests[side.other()]
		add := func(kind Kind, mine, theirs []string) {
			if names := only(mine, theirs, strings.Clone); len(names) > 0 {
				edits = append(edits, newEdit(side, kind, strings.Join(names, " ")))
			}
		}
		add(Agent, []string{mine.Agent}, []string{theirs.Agent})
		add(Listed, mine.Skills, theirs.Skills)
		add(Offered, mine.Tools, theirs.Tools)
	}
	return edits
}

func endEdits(steps *[2]step) []Edit {
	for _, side := range sides() {
		mine := steps[side]
		if len(mine.items) > 0 && len(mine.requests) == 0 && !mine.hung() && len(steps[side.other()].requests) > 0 {
			return []Edit{newEdit(side, Ended, "the turn ends here")}
		}
	}
	return nil
}

func failureEdits(steps *[2]step) []Edit {
	describe := func(f player.Failure) string {
		return fmt.Sprintf("line %d: %s: %s", f.Line, transcript.Brief(f.Source), f.Message)
	}
	var edits []Edit
	for _, side := range sides() {
		for _, failure := range only(steps[side].failures, steps[side.other()].failures, describe) {
			edits = append(edits, newEdit(side, Failed, describe(failure)))
		}
	}
	return edits
}
