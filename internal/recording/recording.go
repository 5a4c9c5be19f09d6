// Package recording turns runs into an asciicast, a VHS tape or a video.
//
// All three are made from one list of shots, drawn once from the runs' events.
// Nothing is run again to make them.
package recording

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/skillsim/skillsim/internal/view"
)

// The screen of every recording, in cells and in pixels.
const (
	columns, rows = 80, 24
	width, height = 1000, 640
)

const (
	checkpointHold = 4 * time.Second
	closingHold    = 2 * time.Second
)

// maxShots is about five minutes of recording.
const maxShots = 300

// A Take is one run in a recording.
type Take struct {
	Name string // a fixed word that names its checkpoint's PNG
	Run  view.Run
	// Checkpoint is the index of the event to hold at, and Caption is shown there.
	Checkpoint int
	Caption    string
}

// A Recording is a sequence of screens.
type Recording struct{ shots []shot }

type shot struct {
	paint      string // draws the whole screen, whatever was there
	counter    string // the text that is drawn last
	hold       time.Duration
	checkpoint string // the take's name, if this is its checkpoint
}

// New draws the takes, one after the other.
func New(takes ...Take) (*Recording, error) {
	var r Recording
	for _, take := range takes {
		show := view.New(take.Run)
		if len(r.shots)+show.Len() > maxShots {
			return nil, fmt.Errorf("a recording has at most %d screens; record a shorter scenario", maxShots)
		}
		for position := range show.Len() {
			r.shots = append(r.shots, take.shoot(show, position))
		}
	}
	return &r, nil
}

func (t Take) shoot(show *view.Show, position int) shot {
	s := shot{counter: show.Counter(position), hold: show.Lasts(position)}
	var notes view.Notes
	switch position {
	case show.Position(t.Checkpoint):
		s.hold, s.checkpoint = checkpointHold, t.Name
		notes = view.Notes{Caption: t.Caption, Hint: "checkpoint"}
	case show.Len() - 1:
		s.hold = closingHold
	}
	s.paint = paint(show.Frame(position, view.Size{Width: columns, Height: rows}, notes))
	return s
}

// paint addresses each line, so that nothing scrolls if a font is a little too big.
func paint(frame string) string {
	var b strings.Builder
	b.WriteString(ansi.HideCursor + ansi.ResetModeAutoWrap)
	for i, line := range strings.Split(frame, "\n") {
		b.WriteString(ansi.CursorPosition(1, i+1) + ansi.EraseEntireLine + line)
	}
	return b.String() + ansi.SetModeAutoWrap
}

func (r *Recording) length() time.Duration {
	var total time.Duration
	for _, s := range r.shots {
		total += s.hold
	}
	return total
}

// The colours of a recording.
const (
	background = "#14161f"
	foreground = "#e6e9f2"
	// black, red, green, yellow, blue, magenta, cyan and white
	palette = "#14161f:#ff7b86:#8fdc8a:#ffd166:#7fb0ff:#cba6f7:#6fdbe8:#e6e9f2"
)
