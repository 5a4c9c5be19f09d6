package player

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/transcript"
)

// lookAtRequest checks an assertion about what the model was sent.
func (p *player) lookAtRequest(op scenario.Op) (finding, error) {
	if p.log.request == nil {
		return finding{}, errors.New("the model has not been sent a request yet; put this under a user line")
	}
	switch op := op.(type) {
	case scenario.Listed:
		return member(op.Skill, "listed", p.log.listing.Skills), nil
	case scenario.Offered:
		return member(op.Tool, "offered", p.log.listing.Tools), nil
	case scenario.Sent:
		return sent(op.Text, p.log.request), nil
	default:
		return p.stable(op.(scenario.Stable).History)
	}
}

func member(name, verb string, sorted []string) finding {
	_, holds := slices.BinarySearch(sorted, name)
	found := finding{holds: holds, yes: name + " is " + verb, no: name + " is not " + verb}
	if !holds && len(sorted) > 0 {
		found.details = func() []string { return []string{verb + ": " + transcript.Brief(strings.Join(sorted, " "))} }
	}
	return found
}

func sent(re *regexp.Regexp, req *engine.Request) finding {
	for where, text := range parts(req) {
		if matches(re, text) {
			return finding{holds: true, yes: "the model was sent this, in " + where}
		}
	}
	return finding{no: "the latest request holds nothing that matches"}
}

// parts yields each text of a request, after what it is.
func parts(req *engine.Request) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !yield("the system prompt", req.System) {
			return
		}
		for _, tool := range req.Tools {
			if !yield("the description of tool "+tool.Name, tool.Description) {
				return
			}
		}
		for _, message := range req.Messages {
			if !yield("a message from the "+string(message.Role), message.Text) {
				return
			}
			for _, call := range message.Calls {
				if !yield("the arguments of a call", call.Arguments) {
					return
				}
			}
		}
	}
}

func (p *player) stable(history bool) (finding, error) {
	state := p.log.sessions[p.log.active]
	switch {
	case state == nil:
		return finding{}, errors.New("this session has not sent a request yet; put this under a user line")
	case state.prefix != "":
		return finding{no: fmt.Sprintf("the prefix changed after line %d: %s", state.prefixLine, state.prefix)}, nil
	case history && state.rewriteLine > 0:
		return finding{no: fmt.Sprintf("earlier messages were rewritten after line %d", state.rewriteLine)}, nil
	default:
		return finding{holds: true, yes: "nothing has changed in this session"}, nil
	}
}
