package recording

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// cast returns the recording in the asciicast v2 format, with a marker at each
// checkpoint.
func (r *Recording) cast() ([]byte, error) {
	lines := []any{map[string]any{
		"version":  2,
		"width":    columns,
		"height":   rows,
		"duration": r.length().Seconds(),
		"theme":    map[string]string{"fg": foreground, "bg": background, "palette": palette},
	}}
	var at time.Duration
	for _, s := range r.shots {
		lines = append(lines, []any{at.Seconds(), "o", s.paint})
		if s.checkpoint != "" {
			lines = append(lines, []any{at.Seconds(), "m", s.checkpoint})
		}
		at += s.hold
	}
	// A player stops at the last event, so this one also holds the last screen.
	lines = append(lines, []any{at.Seconds(), "o", "\r\n" + ansi.ShowCursor})

	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}
