package recording

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// vhsVersion is the release that tools/go.mod pins.
const vhsVersion = "v0.10.0"

// findPrograms names every program that a render needs and that is missing.
func findPrograms() error {
	var missing []error
	for _, need := range []struct {
		names   []string // any one will do
		install string
	}{
		{[]string{"vhs"}, "go install github.com/charmbracelet/vhs@" + vhsVersion},
		{[]string{"ttyd"}, "brew install ttyd, or micromamba install -c conda-forge ttyd"},
		{[]string{"ffmpeg"}, "brew install ffmpeg, or apt install ffmpeg"},
		// Where VHS looks. Finding none, it would download a browser unasked.
		{[]string{
			"chromium", "chromium-browser", "chrome", "google-chrome", "microsoft-edge",
			"/usr/bin/chromium", "/usr/bin/google-chrome-stable", "/snap/bin/chromium",
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"/Applications/Chromium.app/Contents/MacOS/Chromium",
			"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		}, "brew install --cask google-chrome, or apt install chromium"},
	} {
		if !slices.ContainsFunc(need.names, installed) {
			missing = append(missing, fmt.Errorf("%s is not on PATH; install it with: %s", need.names[0], need.install))
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("cannot render a video (.cast and .tape need no other program):\n%w", errors.Join(missing...))
}

func installed(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// vhsEnvironment keeps VHS's and the browser's temporary files in dir.
func vhsEnvironment(dir string, uid int) []string {
	env := append(os.Environ(), "TMPDIR="+dir, "VHS_PUBLISH=false")
	if uid == 0 {
		env = append(env, "VHS_NO_SANDBOX=true") // Chromium's sandbox refuses root
	}
	return env
}

// closingTime is how long a program is given to end by itself.
const closingTime = 15 * time.Second

// runIn runs a program in dir, and leaves none of its children behind.
func runIn(ctx context.Context, dir string, env []string, name string, args ...string) error {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &output, &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The browser is in a group of its own, so VHS has to be asked to close it.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = closingTime
	err := runAndOutwait(cmd)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		lines := strings.Split(strings.TrimSpace(output.String()), "\n")
		return fmt.Errorf("%s failed: %w\n%s", name, err, strings.Join(lines[max(len(lines)-10, 0):], "\n"))
	}
	return nil
}

// runAndOutwait runs cmd, and waits for its descendants too: the browser goes on
// writing to its profile after VHS has ended. They all inherit one end of a pipe.
func runAndOutwait(cmd *exec.Cmd) error {
	ended, inherited, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ended.Close()
	cmd.ExtraFiles = []*os.File{inherited}
	err = cmd.Run()
	inherited.Close()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
	}
	if ended.SetReadDeadline(time.Now().Add(closingTime)) == nil {
		_, _ = ended.Read(make([]byte, 1)) // the end of the file, or the deadline
	}
	return err
}
