package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// program returns a command for the real entry point, which TestMain has put on the PATH.
func program(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "skillsim", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+t.TempDir())
	return cmd
}

func outputOf(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func TestSuiteGivesTheSameBytesAnywhere(t *testing.T) {
	t.Parallel()
	odd := filepath.Join(t.TempDir(), "tèmp [x] $HOME")
	if err := os.Mkdir(odd, 0o777); err != nil {
		t.Fatal(err)
	}
	plain := program(t, "../..", "run", "--json", "--jobs", "1")
	other := program(t, "../..", "run", "--json", "--jobs", "7")
	plain.Env = append(plain.Env, "LC_ALL=C", "TZ=UTC")
	other.Env = append(other.Env, "LC_ALL=tr_TR.UTF-8", "TZ=Pacific/Chatham", "TMPDIR="+odd)
	if diff := cmp.Diff(outputOf(t, plain), outputOf(t, other)); diff != "" {
		t.Error(diff)
	}
}

func TestKilledUpdateLeavesOldOrNew(t *testing.T) {
	t.Parallel()
	const script, stale = "profile reference\nuser Hello\n", "stale\n"
	dir := t.TempDir()
	before := map[string]string{}
	for i := range 10 {
		before[fmt.Sprintf("scripts/%d.txtar", i)] = script
		before[fmt.Sprintf("golden/reference/%d.golden", i)] = stale
		before[fmt.Sprintf("scripts/%d-own.txtar", i)] = script + "-- golden/reference.golden --\n" + stale
	}
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // a missing file is neither old nor new
		return string(data)
	}
	writeFiles(t, dir, before)
	outputOf(t, program(t, dir, "run", "--update"))
	after := map[string]string{}
	for name := range before {
		after[name] = read(name)
	}

	for _, watched := range []string{"scripts/0-own.txtar", "golden/reference/2.golden", "scripts/6-own.txtar"} {
		writeFiles(t, dir, before)
		cmd := program(t, dir, "run", "--update", "--jobs", "4")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); read(watched) == before[watched] && time.Now().Before(deadline); {
			time.Sleep(100 * time.Microsecond)
		}
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished
		for name := range before {
			if got := read(name); got != before[name] && got != after[name] {
				t.Errorf("%s holds %q", name, got)
			}
		}
	}

	// What a kill leaves behind is no scenario and no golden, and the next update removes it.
	strays := map[string]string{"scripts/.0-own.txtar123": "prof", "golden/reference/.0.golden123": "us"}
	writeFiles(t, dir, strays)
	outputOf(t, program(t, dir, "run", "--update"))
	for name := range strays {
		if read(name) != "" {
			t.Errorf("%s is still there", name)
		}
	}
	writeFiles(t, dir, strays)
	if out := outputOf(t, program(t, dir, "run")); strings.TrimSpace(out) != "20 passed" {
		t.Errorf("afterwards: %s", out)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
