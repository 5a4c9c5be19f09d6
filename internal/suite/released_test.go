package suite

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/project"
)

// The files in testdata/released stand for those that users have committed.
// Never edit or update them: if this test fails, mend the code. For a new
// command or event, add another directory beside them.
func TestReleasedFilesStillPass(t *testing.T) {
	const dir, frozen = "testdata/released", "3137eaa0a7f2e709"
	if sum := checksum(t, dir); sum != frozen {
		t.Fatalf("%s has changed, to %s; restore it", dir, sum)
	}
	sel, err := Select([]string{dir + "/suite", dir + "/one-file.txtar"})
	if err != nil {
		t.Fatal(err)
	}
	play := player.Options{NoSkips: true, Fixtures: dir + "/suite/fixtures", Project: project.Source{Dir: dir + "/project"}}
	results, _ := run(t.Context(), t, sel, Options{Play: play})
	if len(results) != 4 {
		t.Errorf("got %d results, want two profiles of two files", len(results))
	}
	for _, r := range results {
		if r.Status != KnownBug || r.Golden == "" {
			t.Errorf("got %+v", r)
		}
	}
}

func checksum(t *testing.T, dir string) string {
	t.Helper()
	hash := sha256.New()
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		data, err := os.ReadFile(name)
		hash.Write(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
