package player

import (
	"slices"

	"github.com/skillsim/skillsim/internal/event"
)

// A turn tracks whose lines the script is at: the parent's or a subagent's.
type turn struct {
	unanswered bool    // no say has yet answered the user's message
	summary    string  // the argument of the compact line being played
	children   []child // a stack: the next lines belong to the last

	refused map[event.SessionID]int // the status, where the latest request failed
}

// A child is a subagent whose block of lines, up to its say, is not yet behind us.
type child struct {
	call, depth int
	started     bool // it has asked the model
	said        bool // its say has been played
	ended       bool // it will not ask again
}

// delegate opens a block for each subagent call of one response.
func (t *turn) delegate(calls []int, depth int) {
	for _, call := range slices.Backward(calls) {
		t.children = append(t.children, child{call: call, depth: depth})
	}
}

// asks notes a request from a session at some depth, and reports whether the
// script has lines left for it. A child that goes on after its say has none.
func (t *turn) asks(depth int) bool {
	t.endBelow(depth)
	for i, c := range slices.Backward(t.children) {
		if c.depth == depth && !c.ended {
			t.children[i].started = true
			return !c.said
		}
	}
	return depth == 0
}

func (t *turn) said(depth int) {
	if depth == 0 {
		t.unanswered = false
	} else {
		t.children[len(t.children)-1].said = true
	}
}

// returned notes that a call has its result.
func (t *turn) returned(call int) {
	if i := slices.IndexFunc(t.children, func(c child) bool { return c.call == call }); i >= 0 {
		t.children[i].ended = true
	}
}

func (t *turn) finish() { t.endBelow(0) }

func (t *turn) endBelow(depth int) {
	for i := range t.children {
		if t.children[i].depth > depth {
			t.children[i].ended = true
		}
	}
}

// idleChild returns the ended child, if any, that the next line of the model's
// belongs to. One that never started has lines only if says, the count of say
// lines left, is enough for all open blocks and the parent.
func (t *turn) idleChild(says int) *child {
	for len(t.children) > 0 {
		c := &t.children[len(t.children)-1]
		if !c.ended {
			return nil
		}
		if !c.said && (c.started || says > len(t.children)) {
			return c
		}
		t.closeChild()
	}
	return nil
}

func (t *turn) closeChild() { t.children = t.children[:len(t.children)-1] }
