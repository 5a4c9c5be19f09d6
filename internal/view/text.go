package view

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/skillsim/skillsim/internal/term"
)

// The view uses the terminal's own palette, so that it suits any theme.
const (
	red     = lipgloss.Red
	green   = lipgloss.Green
	yellow  = lipgloss.Yellow
	blue    = lipgloss.Blue
	magenta = lipgloss.Magenta
	cyan    = lipgloss.Cyan
)

func bold(s string) string                  { return lipgloss.NewStyle().Bold(true).Render(s) }
func faint(s string) string                 { return lipgloss.NewStyle().Faint(true).Render(s) }
func tint(c color.Color, s string) string   { return lipgloss.NewStyle().Foreground(c).Render(s) }
func strong(c color.Color, s string) string { return accent(c).Render(s) }
func badge(c color.Color, s string) string  { return accent(c).Reverse(true).Render(" " + s + " ") }

func accent(c color.Color) lipgloss.Style { return lipgloss.NewStyle().Bold(true).Foreground(c) }

// maxTextBytes is more of one text than the view ever has room for.
const maxTextBytes = 4 << 10

// inline makes a scenario's text fit to draw on one line.
func inline(text string) string {
	if len(text) > maxTextBytes {
		text = strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
	}
	return term.Visible(text)
}

// wrap makes a scenario's text fit to draw in a box, ending in … if it is cut.
func wrap(text string, width, height int) []string {
	width = max(width, 2) // one wide character
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		if strings.TrimSpace(line) == "" {
			continue
		}
		lines = append(lines, strings.Split(ansi.Wrap(inline(line), width, ""), "\n")...)
		if len(lines) > height {
			lines[height-1] = ansi.Truncate(lines[height-1], width-2, "") + " …"
			return lines[:height]
		}
	}
	return lines
}

// hang puts head before the first line and indents the others to match.
func hang(head string, lines []string) []string {
	if len(lines) == 0 {
		return []string{head}
	}
	indent := strings.Repeat(" ", ansi.StringWidth(head))
	out := []string{head + lines[0]}
	for _, line := range lines[1:] {
		out = append(out, indent+line)
	}
	return out
}

// each applies a style, or a prefix, to every line.
func each(lines []string, style func(string) string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = style(line)
	}
	return out
}

// spread sets left and right at the two ends of a line. Left gives way.
func spread(left, right string, width int) string {
	room := max(width-ansi.StringWidth(right), 1)
	left = ansi.Truncate(left, room-1, "…")
	return left + strings.Repeat(" ", room-ansi.StringWidth(left)) + right
}

func rule(width int) string { return strings.Repeat("─", max(width, 0)) }
