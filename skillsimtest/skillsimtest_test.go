package skillsimtest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillsim/skillsim/skillsimtest"
)

const suiteVariable = "SKILLSIMTEST_SUITE"

// TestRun runs itself again as a user's test, since a failing subtest cannot be seen from within.
func TestRun(t *testing.T) {
	if dir := os.Getenv(suiteVariable); dir != "" {
		skillsimtest.Run(t, dir, skillsimtest.Options{Update: true, NoSkips: true, AllowLinks: []string{"team"}})
		return
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"scripts/chat/good.txtar": {Data: []byte("profile reference\nuser Hello\n")},
		"scripts/chat/bad.txtar":  {Data: []byte("profile reference\nuser Hello\nmode plan\n")},
	}); err != nil {
		t.Fatal(err)
	}
	t.Setenv(suiteVariable, dir)
	output, err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestRun$", "-test.v").CombinedOutput()
	if err == nil {
		t.Error("the test passed")
	}
	for _, want := range []string{
		"--- PASS: TestRun/chat/good/reference", "--- FAIL: TestRun/chat/bad/reference", "bad.txtar:3: the mode is build",
		"bad.txtar --target reference --no-skips --allow-link team\n",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	goldens, _ := filepath.Glob(filepath.Join(dir, "golden/reference/chat/*"))
	if len(goldens) != 1 || filepath.Base(goldens[0]) != "good.golden" {
		t.Errorf("wrote %v", goldens)
	}
}
