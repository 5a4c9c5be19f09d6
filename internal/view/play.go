package view

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Play shows a run on a terminal until the user quits.
func Play(ctx context.Context, show *Show, terminal io.Writer) error {
	_, err := tea.NewProgram(model{show: show}, tea.WithContext(ctx), tea.WithOutput(terminal)).Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

type model struct {
	show     *Show
	size     Size
	position int
	paused   bool
	timer    int // counts timers, so that one set before a key press is ignored
}

// A tick says that the timer with this number has run out.
type tick int

func (m model) Init() tea.Cmd { return m.wait() }

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = Size{Width: msg.Width, Height: msg.Height}
	case tick:
		if int(msg) == m.timer {
			return m.moveTo(m.position+1, false)
		}
	case tea.KeyPressMsg:
		switch msg.String() {
		case "q", "esc", "ctrl+c":
			return m, tea.Quit
		case "space", "p":
			return m.moveTo(m.position, !m.paused)
		case "right", "l", "n", "enter":
			return m.moveTo(m.position+1, true)
		case "left", "h":
			return m.moveTo(m.position-1, true)
		case "home", "g":
			return m.moveTo(0, true)
		case "end", "G":
			return m.moveTo(m.show.Len()-1, true)
		}
	}
	return m, nil
}

func (m model) moveTo(position int, paused bool) (tea.Model, tea.Cmd) {
	m.position, m.paused = min(max(position, 0), m.show.Len()-1), paused
	m.timer++
	return m, m.wait()
}

func (m model) wait() tea.Cmd {
	if m.paused || m.ended() {
		return nil
	}
	return tea.Tick(m.show.Lasts(m.position), func(time.Time) tea.Msg { return tick(m.timer) })
}

func (m model) ended() bool { return m.position == m.show.Len()-1 }

func (m model) View() tea.View {
	hint := "space pause · ← → step · q quit"
	switch {
	case m.ended():
		hint = "the end · ← back · q quit"
	case m.paused:
		hint = "paused · space play · ← → step · q quit"
	}
	v := tea.NewView(m.show.Frame(m.position, m.size, Notes{Hint: hint}))
	v.AltScreen = true
	return v
}
