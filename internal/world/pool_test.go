package world_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skillsim/skillsim/internal/property"
	"github.com/skillsim/skillsim/internal/world"
)

func contents(hostDir string) string {
	var b strings.Builder
	err := filepath.WalkDir(hostDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			data, _ := os.ReadFile(name) // a directory has none
			fmt.Fprintln(&b, strings.TrimPrefix(name, hostDir), entry.Type(), string(data))
		}
		return err
	})
	return fmt.Sprint(b.String(), err)
}

func TestAWorldKeepsNothingOfTheOneBefore(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	var pool world.Pool
	w, err := pool.Get()
	must(t, err)
	fresh, reused := contents(w.HostDir), false
	names := rapid.SampledFrom([]string{"a", "d/e", "~/b", ".", ".git", ".git/HEAD", ".git/refs", ".git/refs/c"})
	property.Check(t, func(rt *rapid.T) {
		for range rapid.IntRange(0, 4).Draw(rt, "changes") {
			name, _ := world.Path(names.Draw(rt, "name"))
			other, _ := world.Path(names.Draw(rt, "other"))
			_ = rapid.SampledFrom([]func() error{ // whether it works does not matter
				func() error { return w.WriteFile(name, []byte("changed")) },
				func() error { return w.Symlink(name, other) },
				func() error { return w.FS.Rename(name, other) },
				func() error { return w.Remove(name) },
			}).Draw(rt, "change")()
		}
		before := w
		must(t, before.Close())
		w, err = pool.Get()
		must(t, err)
		reused = reused || w.HostDir == before.HostDir
		if before.WriteFile("late", nil) == nil {
			rt.Fatal("a closed world was written to")
		}
		if got := contents(w.HostDir); got != fresh {
			rt.Fatalf("got:\n%s\nwant:\n%s", got, fresh)
		}
	})
	must(t, pool.Close())
	must(t, w.Close())
	if left, _ := os.ReadDir(parent); len(left) > 0 || !reused {
		t.Errorf("left behind: %v; ever reused: %t", left, reused)
	}
}
