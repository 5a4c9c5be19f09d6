package player

import (
	"cmp"
	"slices"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/fakeprovider"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/transcript"
)

// A log is what assertions look at. Its paths are as the target spelled them.
type log struct {
	window    []event.Event   // the events of the latest driving line
	request   *engine.Request // the latest main request
	listing   event.Event     // its event, whose lists the next can share
	session   event.SessionID // the open top-level session
	active    event.SessionID // that, or the child that is running
	sessions  map[event.SessionID]*stability
	calls     []scriptedCall // call n is at n-1
	formatter transcript.Formatter
}

type scriptedCall struct {
	scenario.Call
	line int
}

// stability is the first way in which a session's requests have changed.
type stability struct {
	prefix      string
	prefixLine  int
	rewriteLine int
}

func newLog() log {
	return log{
		window:  make([]event.Event, 0, 8),
		session: "1", active: "1",
		sessions:  map[event.SessionID]*stability{},
		formatter: transcript.Formatter{Detail: transcript.Explained},
	}
}

// emit completes an event with what only the script knows, and records it.
func (p *player) emit(e event.Event) {
	if p.over {
		return
	}
	e.Session = cmp.Or(e.Session, p.log.session)
	e.Line = p.driving.Line
	if e.Call > 0 && e.Call <= len(p.log.calls) {
		call := p.log.calls[e.Call-1]
		if e.Kind == event.Call {
			e.Tool, e.Args = call.Tool, call.Args
		}
		// A subagent's result comes during its child's last line, and belongs there.
		if e.Kind != event.Result || call.Tool != scenario.SubagentTool {
			e.Line = call.line
		}
	}
	switch {
	case e.Kind == event.Result:
		p.turn.returned(e.Call)
	case e.Kind == event.Session && e.Session.Depth() == 0:
		p.log.session, p.log.active = e.Session, e.Session
	}
	p.log.window = append(p.log.window, e)
	e = p.spellEvent(e)
	p.log.formatter.Note(e)
	p.Events = append(p.Events, e)
}

// observe records a main request, and how it differs from the one before.
func (p *player) observe(req fakeprovider.Request) {
	if p.opts.Observe != nil {
		p.opts.Observe(p.driving.Line, req)
	}
	session := event.SessionID(req.Session)
	if req.Previous == nil {
		p.log.sessions[session] = &stability{}
	} else {
		p.compare(req, p.log.sessions[session])
	}
	last, listing := p.log.request, &p.log.listing
	if last == nil || !same(last.Skills, req.Skills) {
		listing.Skills = slices.Sorted(slices.Values(req.Skills))
	}
	if last == nil || !same(last.Tools, req.Tools) {
		listing.Tools = modelledTools(req.Tools)
	}
	p.log.request, p.log.active = &req.Request, session
	p.emit(event.Event{Kind: event.Request, Session: session, Agent: req.Agent, Skills: listing.Skills, Tools: listing.Tools})
}

func (p *player) compare(req fakeprovider.Request, state *stability) {
	if req.Rewrites {
		state.rewriteLine = cmp.Or(state.rewriteLine, p.driving.Line)
	}
	change := prefixChange(req.Previous, &req.Request)
	if change == "" {
		return
	}
	if state.prefix == "" {
		state.prefix, state.prefixLine = change, p.driving.Line
	}
	p.emit(event.Event{Kind: event.Prefix, Session: event.SessionID(req.Session), Text: change})
}
