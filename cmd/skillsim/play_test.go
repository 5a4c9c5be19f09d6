package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A terminal is a pseudo-terminal of 80 by 24 with an emulator behind it.
type terminal struct {
	*os.File
	cmd *exec.Cmd

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

func startPlay(t *testing.T, script string, env ...string) *terminal {
	t.Helper()
	path := filepath.Join(t.TempDir(), "play.txtar")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "skillsim", "replay", "--play", path)
	cmd.Env = append(append(os.Environ(), "TERM=xterm-256color", "NO_COLOR="), env...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	tty := &terminal{File: file, cmd: cmd, screen: vt.NewEmulator(80, 24)}
	// The emulator blocks until its answers to queries are read.
	go func() { _, _ = io.Copy(output{tty}, file) }()
	go func() { _, _ = io.Copy(io.Discard, tty.screen) }()
	return tty
}

type output struct{ tty *terminal }

func (o output) Write(data []byte) (int, error) {
	o.tty.mu.Lock()
	defer o.tty.mu.Unlock()
	o.tty.raw.Write(data)
	return o.tty.screen.Write(data)
}

func (tty *terminal) look() (screen, raw string) {
	tty.mu.Lock()
	defer tty.mu.Unlock()
	return tty.screen.String(), tty.raw.String()
}

// press sends keys, and waits until the screen shows every text.
func (tty *terminal) press(t *testing.T, keys string, texts ...string) {
	t.Helper()
	if _, err := tty.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	deadline := time.Now().Add(30 * time.Second)
	for _, text := range texts {
		for screen, _ := tty.look(); !strings.Contains(screen, text); screen, _ = tty.look() {
			if time.Now().After(deadline) {
				t.Fatalf("after %q, no %q in\n%s", keys, text, screen)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

const (
	keyRight = "\x1b[C"
	keyLeft  = "\x1b[D"
	keyHome  = "\x1b[H"
	keyEnd   = "\x1b[F"
)

func TestPlayInATerminal(t *testing.T) {
	t.Parallel()
	tty := startPlay(t, "profile reference\nuser '設定を読んで \x1b]0;title\a'\ncall read path=.env\nsay Done.\nagent compose\n-- .env --\nA=1\n")

	tty.press(t, "", "target reference", "scripted model", "mode  build", "space pause")
	tty.press(t, "", `設定を読んで \x1b]0;title\a`) // it plays by itself
	tty.press(t, " ", "paused")
	tty.press(t, keyHome, " 1/8")
	tty.press(t, strings.Repeat(keyRight, 3), "Permission required", "[ Allow once ]   [ Allow always ]   [ Reject ]", " 4/8")
	tty.press(t, keyRight, "▶ Allow once")
	tty.press(t, keyLeft, "[ Allow once ]")
	tty.press(t, keyRight+" ", "✓ A=1")
	tty.press(t, keyEnd, "you can only switch between build, plan", "the end")
	tty.press(t, "q")

	if err := tty.cmd.Wait(); err != nil {
		t.Error(err)
	}
	if _, raw := tty.look(); strings.Contains(raw, "\x1b]0;title") {
		t.Error("the scenario's control sequence reached the terminal")
	}
}

func TestPlayReportsAFailureOnceItEnds(t *testing.T) {
	t.Parallel()
	tty := startPlay(t, "profile reference\nuser hello\nlisted release\n", "NO_COLOR=1")
	tty.press(t, "", "hello")
	tty.press(t, "q", "> listed release")

	if err := tty.cmd.Wait(); tty.cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v, want exit status 1", err)
	}
	if _, raw := tty.look(); regexp.MustCompile(`\x1b\[([0-9]+;)*[349][0-8][;m]`).MatchString(raw) {
		t.Errorf("colour despite NO_COLOR: %q", raw)
	}
}
