package view

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillsim/skillsim/internal/event"
)

// boxFrame is the width that a box's border and padding take.
const boxFrame = 6

func (s *Show) panel(m moment, width int) []string {
	switch m.panel {
	case openDialog, answeredDialog:
		return dialog(s.run.Events[m.event], m.panel == answeredDialog, width)
	case toastPanel:
		return box(yellow, "Notice", each(wrap(s.run.Events[m.event].Text, width-boxFrame, resultLines), bold), width)
	default:
		return nil
	}
}

func dialog(ask event.Event, answered bool, width int) []string {
	room := width - boxFrame
	lines := []string{spread(bold(question(ask.Action)), faint(inline(ask.Action)), room)}
	lines = append(lines, wrap(strings.Join(ask.Resources, "\n"), room, resultLines)...)

	var choices []string
	for _, reply := range []string{"once", "always", "reject"} {
		switch {
		case !answered:
			choices = append(choices, "[ "+choiceName(reply)+" ]")
		case reply == ask.Reply:
			choices = append(choices, badge(yellow, "▶ "+choiceName(reply)))
		default:
			choices = append(choices, faint("[ "+choiceName(reply)+" ]"))
		}
	}
	lines = append(lines, "", strings.Join(choices, "   "))
	if answered && ask.Text != "" {
		lines = append(lines, wrap(ask.Text, room, 1)...)
	}
	return box(yellow, "Permission required", lines, width)
}

// question puts an action as someone would who has never read a config.
func question(action string) string {
	switch action {
	case "external_directory":
		return "Access a directory outside the project?"
	case "read":
		return "Read this file?"
	case "edit":
		return "Change this file?"
	case "shell":
		return "Run this command?"
	case "skill":
		return "Load this skill?"
	case "subagent":
		return "Start this subagent?"
	default:
		return "Allow this?"
	}
}

func choiceName(reply string) string {
	if reply == "reject" {
		return "Reject"
	}
	return "Allow " + reply
}

// box draws a border around lines, with a title set into its top edge.
func box(c color.Color, title string, lines []string, width int) []string {
	out := []string{tint(c, "╭─ ") + strong(c, title) + tint(c, " "+rule(width-5-ansi.StringWidth(title))+"╮")}
	for _, line := range lines {
		out = append(out, spread(tint(c, "│  ")+line, tint(c, " │"), width))
	}
	return append(out, tint(c, "╰"+rule(width-2)+"╯"))
}
