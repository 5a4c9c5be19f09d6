package view

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillsim/skillsim/internal/event"
)

// The most lines that one entry of the conversation takes.
const (
	messageLines = 8
	callLines    = 2
	resultLines  = 3
)

// gutter is the width of the column that says who acts.
const gutter = 7

// conversation returns the last lines of the first n entries. It draws from the
// end, so a frame costs the same however long the run is.
func (s *Show) conversation(n, width, height int) []string {
	var lines []string
	for i := n - 1; i >= 0 && len(lines) < height; i-- {
		e := s.entries[i]
		nest := strings.Repeat(" ", gutter*min(e.Session.Depth(), 1)) + strings.Repeat(faint("│ "), e.Session.Depth())
		entry := s.entry(e, width-ansi.StringWidth(nest))
		if i > 0 && opensParagraph(e, s.entries[i-1]) {
			entry = paragraph(entry)
		}
		lines = append(each(entry, func(line string) string { return nest + line }), lines...)
	}
	return lines[max(len(lines)-height, 0):]
}

func opensParagraph(e, previous event.Event) bool {
	switch e.Kind {
	case event.Ask, event.Result, event.Request:
		return false
	case event.Call:
		return previous.Kind != event.Result && e.Session.Depth() == 0
	default:
		return e.Session.Depth() == 0
	}
}

func (s *Show) entry(e event.Event, width int) []string {
	room := width - gutter
	switch e.Kind {
	case event.User:
		return hang(speaker(blue, "You"), each(wrap(e.Text, room, messageLines), bold))
	case event.Say:
		return hang(speaker(magenta, "Agent"), wrap(e.Text, room, messageLines))
	case event.Request:
		return aside(each(wrap("skills on offer: "+listOrNone(e.Skills), room, callLines), faint))
	case event.Call:
		tool, arguments := describeCall(e)
		head := speaker(cyan, "Tool") + bold(inline(tool)) + " "
		return hang(head, wrap(inline(arguments), width-ansi.StringWidth(head), callLines))
	case event.Ask:
		text := fmt.Sprintf("asked for %s → %s", e.Action, choiceName(e.Reply))
		return aside(marked(yellow, "?", text, room))
	case event.Result:
		return aside(result(e, room))
	case event.Toast:
		return aside(marked(yellow, "!", e.Text, room))
	case event.Mode:
		return []string{speaker(blue, "Mode") + "switched to " + strong(modeColour(e.Agent), inline(e.Agent))}
	case event.Session:
		return []string{divider(blue, sessionTitle(e), width)}
	case event.Prune:
		return append([]string{divider(magenta, "Old results cleared", width)}, s.fates(e, room)...)
	case event.Compact:
		lines := []string{divider(magenta, "Conversation compacted ("+string(e.Reason)+")", width)}
		lines = append(lines, aside(hang(faint("summary  "), wrap(e.Text, room-len("summary  "), callLines)))...)
		return append(lines, s.fates(e, room)...)
	case event.Hang:
		return hang(speaker(red, "Hang"), wrap(e.Text, room, resultLines))
	default:
		return hang(speaker(red, "Error"), wrap(string(e.Reason), room, resultLines))
	}
}

func speaker(c color.Color, name string) string {
	return strong(c, name) + strings.Repeat(" ", gutter-len(name))
}

// aside sets lines under the entry that they belong to.
func aside(lines []string) []string { return hang(strings.Repeat(" ", gutter), lines) }

func marked(c color.Color, mark, text string, width int) []string {
	return each(hang(mark+" ", wrap(text, width-2, resultLines)), func(s string) string { return tint(c, s) })
}

func result(e event.Event, width int) []string {
	if e.Status != event.OK {
		return marked(red, "✗", strings.TrimSuffix(string(e.Status)+": "+e.Text, ": "), width)
	}
	lines := wrap(e.Text, width-2, resultLines)
	if len(lines) == 0 {
		lines = []string{"done"}
	}
	return hang(strong(green, "✓ "), each(lines, func(s string) string { return tint(green, s) }))
}

func divider(c color.Color, title string, width int) string {
	head := rule(gutter-1) + " " + inline(title) + " "
	return tint(c, head+rule(width-ansi.StringWidth(head)))
}

func sessionTitle(e event.Event) string {
	switch e.Reason {
	case event.Subagent:
		return "Subagent " + e.Agent
	case event.Resumed:
		return "Session " + string(e.Session) + " resumed"
	default:
		return "New session"
	}
}

// fates says which results the model still has after a prune or a summary.
func (s *Show) fates(e event.Event, width int) []string {
	var lines []string
	for _, fate := range []struct {
		colour color.Color
		name   string
		calls  []int
	}{{green, "kept     ", e.Kept}, {red, "dropped  ", e.Cleared}} {
		if len(fate.calls) > 0 {
			names := wrap(s.nameCalls(fate.calls), width-len(fate.name), callLines)
			lines = append(lines, aside(hang(strong(fate.colour, fate.name), names))...)
		}
	}
	return lines
}

func (s *Show) nameCalls(numbers []int) string {
	const most = 4
	var names []string
	for _, n := range numbers[:min(len(numbers), most)] {
		tool, arguments := describeCall(s.calls[n])
		names = append(names, inline(tool+" "+arguments))
	}
	if len(numbers) > most {
		return fmt.Sprintf("%d results: %s, …", len(numbers), strings.Join(names, ", "))
	}
	return strings.Join(names, ", ")
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
