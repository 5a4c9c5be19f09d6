// Package transcript writes events as the short aligned lines that people
// review and goldens hold.
package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/term"
)

// A Detail says how much a transcript shows.
type Detail int

// The levels of detail.
const (
	Portable  Detail = iota // only what holds across targets: the golden format
	Explained               // also warnings, and the messages of failed calls and turns
	Raw                     // every text whole, as the target said it
)

const (
	kindWidth = 9
	indent    = "  "
	maxNamed  = 4 // calls named in one list of a prune or compact line
)

// A Line is an event and how it reads. Only a [Raw] line holds line breaks.
type Line struct {
	Event *event.Event
	Text  string
}

// Color sets apart the lines that a reader looks for.
func (l Line) Color() term.Color {
	switch l.Event.Kind {
	case event.User:
		return term.Bold
	case event.Request, event.Prefix, event.Retry:
		return term.Faint
	case event.Ask, event.Toast, event.Warning:
		return term.Yellow
	case event.Mode, event.Session, event.Prune, event.Compact:
		return term.Cyan
	case event.Error, event.Hang:
		return term.Red
	case event.Result:
		if l.Event.Status != event.OK {
			return term.Red
		}
	}
	return ""
}

// Lines returns a line for each event that a transcript shows.
func Lines(events []event.Event, detail Detail) []Line {
	f := Formatter{Detail: detail}
	requests := map[int]*event.Event{} // the latest at each depth
	var lines []Line
	for i := range events {
		e := &events[i]
		f.Note(*e)
		depth := e.Session.Depth()
		if e.Kind == event.Decision || e.Kind == event.Warning && detail == Portable {
			continue
		}
		if e.Kind == event.Request {
			if sameRequest(requests[depth], e) {
				continue
			}
			requests[depth] = e
		}
		lines = append(lines, Line{Event: e, Text: f.Line(*e)})
	}
	return lines
}

// Golden returns the transcript that a golden holds.
func Golden(events []event.Event) string {
	var out strings.Builder
	for _, line := range Lines(events, Portable) {
		out.WriteString(line.Text)
		out.WriteByte('\n')
	}
	return out.String()
}

func sameRequest(a, b *event.Event) bool {
	return a != nil && a.Agent == b.Agent && slices.Equal(a.Skills, b.Skills) && slices.Equal(a.Tools, b.Tools)
}

// A Formatter words single events. The zero Formatter is ready to use.
type Formatter struct {
	Detail Detail
	calls  map[int]call
}

type call struct {
	tool string
	args event.Args
}

// Note remembers a call, so that a later prune or compact line can name it.
func (f *Formatter) Note(e event.Event) {
	if e.Kind != event.Call {
		return
	}
	if f.calls == nil {
		f.calls = map[int]call{}
	}
	f.calls[e.Call] = call{e.Tool, e.Args}
}

// Line returns an event's line, indented by the depth of its session.
func (f *Formatter) Line(e event.Event) string {
	margin := strings.Repeat(indent, e.Session.Depth())
	body := f.Body(e)
	if body == "" {
		return margin + string(e.Kind)
	}
	if f.Detail == Raw {
		body = strings.ReplaceAll(body, "\n", "\n"+margin+strings.Repeat(" ", kindWidth))
	}
	return margin + string(e.Kind) + strings.Repeat(" ", max(1, kindWidth-len(e.Kind))) + body
}

// Body returns what an event's line says after its kind.
func (f *Formatter) Body(e event.Event) string {
	switch e.Kind {
	case event.Request:
		return columns(f.word(e.Agent), "skills: "+f.list(e.Skills), "tools: "+f.list(e.Tools))
	case event.Call:
		return f.call(e)
	case event.Ask:
		return columns(f.word(e.Action)+" "+f.list(e.Resources), "→ "+e.Reply, f.text(e.Text))
	case event.Result:
		return columns(string(e.Status), f.payload(e, e.Status == event.OK))
	case event.Resolved:
		return columns(f.word(e.Agent), rule(event.Rule{Action: e.Rule.Action, Pattern: e.Rule.Pattern, Effect: e.Rule.Effect, Layer: e.Rule.Layer}))
	case event.Mode:
		return f.word(e.Agent)
	case event.Session:
		if e.Reason == event.Resumed {
			return columns("resumed "+string(e.Session), f.word(e.Agent))
		}
		return columns(string(e.Reason), f.word(e.Agent))
	case event.Prune:
		return columns(f.named("cleared", e.Cleared), f.named("kept", e.Kept))
	case event.Compact:
		return columns(string(e.Reason), f.text(e.Text), f.named("cleared", e.Cleared), f.named("kept", e.Kept))
	case event.Error:
		return columns(string(e.Reason), f.payload(e, false))
	case event.Warning:
		return term.Visible(strings.TrimPrefix(e.At+": "+e.Text, ": "))
	default:
		return f.text(e.Text)
	}
}

func (f *Formatter) call(e event.Event) string {
	words := []string{f.word(e.Tool)}
	for _, arg := range e.Args {
		words = append(words, f.word(arg.Key)+"="+f.word(arg.Value))
	}
	return strings.Join(words, " ")
}

// payload leaves the wording of a failure out of goldens: it is the target's own.
func (f *Formatter) payload(e event.Event, ok bool) string {
	switch {
	case f.Detail == Raw && e.Raw != "":
		return f.text(e.Raw)
	case ok || f.Detail == Raw:
		return f.text(e.Text)
	case f.Detail == Portable:
		return ""
	case e.Text == "":
		return Brief(e.Raw)
	default:
		return Brief(e.Text)
	}
}

// named lists calls by their tool and first argument.
func (f *Formatter) named(label string, calls []int) string {
	if len(calls) == 0 {
		return ""
	}
	var names []string
	for _, n := range calls[:min(len(calls), maxNamed)] {
		c := f.calls[n]
		name := f.word(c.tool)
		if len(c.args) > 0 {
			name += " " + f.word(c.args[0].Value)
		}
		names = append(names, name)
	}
	list := label + ": " + strings.Join(names, ", ")
	if rest := len(calls) - len(names); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
}

func (f *Formatter) list(items []string) string {
	if len(items) == 0 {
		return "(none)"
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = f.word(item)
	}
	return strings.Join(words, " ")
}

func columns(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}
