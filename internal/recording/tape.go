package recording

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// tapeHeading begins every tape, and tells it from one that a person wrote.
const tapeHeading = "# Written by skillsim record."

// projector is the only text that a tape types. It shows the next screen on each
// key press. The screens are data to it, so nothing in them can become a command.
const projector = `base64 -d <<<$SCREENS | gunzip | while IFS= read -rd '' s; do printf %s "$s"; read -rsn1 </dev/tty; done`

// maxScreensBytes keeps the screens within what Linux lets one variable hold.
const maxScreensBytes = 120 << 10

// unsafeInName matches what a tape or ffmpeg might read as more than a file's name.
var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]`)

// tape returns a tape that needs no other file, and renders as stem+extension
// in the directory where VHS runs, with a PNG of each checkpoint.
func (r *Recording) tape(stem, extension string) ([]byte, error) {
	stem = "./" + unsafeInName.ReplaceAllString(stem, "_")
	return r.script(stem+extension, func(s shot) string {
		if s.checkpoint == "" {
			return sleep(s.hold)
		}
		return fmt.Sprintf("Screenshot \"%s\"\n%s # the checkpoint", stillName(stem, s.checkpoint), sleep(s.hold))
	})
}

func sleep(d time.Duration) string { return fmt.Sprintf("Sleep %gs", d.Seconds()) }

func stillName(stem, checkpoint string) string { return stem + "-" + checkpoint + ".png" }

// script returns a tape that brings up each shot while hidden, and then does
// what hold says.
func (r *Recording) script(output string, hold func(shot) string) ([]byte, error) {
	screens, err := r.pack()
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, `%s Render it with: vhs FILE
Output "%s"

Set Shell bash
Set Width %d
Set Height %d
Set Padding 5
Set FontSize 19
Set LetterSpacing 1
Set Framerate %d
Set TypingSpeed 0
Set WaitTimeout 60s
Set Theme %s

# SCREENS holds the recorded screens. Each key press shows the next.
Hide
Env SCREENS "%s"
`, tapeHeading, output, width, height, framerate, theme(), screens)
	for i, s := range r.shots {
		if i == 0 {
			fmt.Fprintf(&b, "Type `%s`\nEnter\n\n", projector)
		} else {
			b.WriteString("Hide Space ")
		}
		// The short sleep lets the browser paint what the terminal has received.
		fmt.Fprintf(&b, "Wait+Screen / %s\\s*$/ Sleep 0.1s Show %s\n", strings.Replace(s.counter, "/", ".", 1), hold(s))
	}
	return b.Bytes(), nil
}

// pack returns the screens as the projector reads them.
func (r *Recording) pack() (string, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	for _, s := range r.shots {
		fmt.Fprint(zip, s.paint, "\x00") // Close reports a failed write
	}
	if err := zip.Close(); err != nil {
		return "", err
	}
	screens := base64.StdEncoding.EncodeToString(packed.Bytes())
	if len(screens) > maxScreensBytes {
		return "", errors.New("the screens are too many for one tape; record a shorter scenario, or to a .cast file")
	}
	return screens, nil
}

func theme() string {
	fields := []string{fmt.Sprintf(`"background": %q, "foreground": %q`, background, foreground)}
	colours := strings.Split(palette, ":")
	for i, name := range []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"} {
		// xterm.js draws bold text in the bright colour.
		fields = append(fields, fmt.Sprintf(`%q: %q, "bright%s%s": %[2]q`, name, colours[i], strings.ToUpper(name[:1]), name[1:]))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
