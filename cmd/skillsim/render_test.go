package main

import (
	"fmt"
	"image"
	"image/gif"
	_ "image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestRender really renders a capture, so it needs vhs, ttyd, ffmpeg and Chromium.
func TestRender(t *testing.T) {
	if os.Getenv("SKILLSIM_RENDER") != "1" {
		t.Skip("set SKILLSIM_RENDER=1 to render a capture")
	}
	dir := t.TempDir()
	text := keepTextOutput(t, dir)
	cmd := exec.Command("skillsim", "record", "../../recordings/linked-skill.txtar",
		"--before", "reference,skill-files=none", "--after", "reference", "--out", filepath.Join(dir, "demo.gif"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	for _, name := range []string{"demo.gif", "demo-before.png", "demo-after.png"} {
		size, _, err := image.DecodeConfig(strings.NewReader(contentOf(t, filepath.Join(dir, name))))
		if err != nil || size.Width != 1000 || size.Height != 640 {
			t.Errorf("%s is %dx%d (%v)", name, size.Width, size.Height, err)
		}
	}
	checkTiming(t, contentOf(t, filepath.Join(dir, "demo.gif")))

	screens := strings.Split(contentOf(t, text), "\n"+strings.Repeat("─", 80)+"\n")
	for label, wantDialog := range map[string]bool{"BEFORE": true, "AFTER": false} {
		i := slices.IndexFunc(screens, func(s string) bool { return strings.Contains(s, label) && strings.Contains(s, "checkpoint") })
		if i < 0 {
			t.Fatalf("VHS saw no %s checkpoint", label)
		}
		if strings.Contains(screens[i], "Permission required") != wantDialog || strings.Contains(screens[i], "Tag from main only.") == wantDialog {
			t.Errorf("the %s checkpoint is wrong:\n%s", label, screens[i])
		}
	}
}

// keepTextOutput puts a vhs on PATH that also saves what it sees as text.
func keepTextOutput(t *testing.T, dir string) (path string) {
	t.Helper()
	vhs, err := exec.LookPath("vhs")
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(dir, "screens.txt")
	wrapper := fmt.Sprintf("#!/bin/sh\necho 'Output %q' | cat - \"$1\" | %q -\n", path, vhs)
	if err := os.WriteFile(filepath.Join(dir, "vhs"), []byte(wrapper), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return path
}

// checkTiming measures how long each picture of the GIF stands.
func checkTiming(t *testing.T, data string) {
	t.Helper()
	animation, err := gif.DecodeAll(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var holds []int // in hundredths of a second
	for i, frame := range animation.Image {
		// Of a frame that changes nothing, ffmpeg stores one pixel.
		if len(frame.Pix) > 1 {
			holds = append(holds, 0)
		}
		holds[len(holds)-1] += animation.Delay[i]
	}
	want := []int{
		60, 100, 60, 60, 100, 60, 400, 100, 100, 200, // before
		60, 100, 60, 60, 100, 60, 400, 200, // after
	}
	if !slices.Equal(holds, want) {
		t.Errorf("the screens stand for %v hundredths of a second, want %v", holds, want)
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
