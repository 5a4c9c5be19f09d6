package suite

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/scenario"
)

// Orphans returns a result for each golden whose scenario is gone, in the suites
// that are selected whole.
func (sel Selection) Orphans() []Result {
	var results []Result
	for _, suite := range sel.Whole {
		for _, profile := range engine.ProfileNames() {
			dir := filepath.Join(suite, GoldenDir, profile)
			if !isDir(dir) {
				continue
			}
			err := walk(dir, GoldenExt, func(name string) {
				script := filepath.Join(suite, ScriptsDir, strings.TrimSuffix(name, GoldenExt)+Ext)
				if !sel.has(script) && missing(script) {
					results = append(results, Result{Status: Orphan, Golden: filepath.Join(dir, name), Reason: "there is no " + script, suite: suite})
				}
			})
			if err != nil {
				broken := Result{Scenario: dir}
				broken.abort(err)
				results = append(results, broken)
			}
		}
	}
	return results
}

func (sel Selection) has(path string) bool {
	_, found := slices.BinarySearchFunc(sel.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	return found
}

// unlisted returns a result for each golden of a profile that the scenario does
// not list. One with no profile line can run under any.
func unlisted(f File, s *scenario.Scenario) []Result {
	var results []Result
	for _, profile := range engine.ProfileNames() {
		if len(s.Profiles) > 0 && !slices.Contains(s.Profiles, profile) && !missing(f.goldenPath(profile)) {
			results = append(results, Result{Status: Orphan, Golden: f.goldenPath(profile), Reason: f.Path + " does not list " + profile, suite: f.Suite})
		}
	}
	return results
}

// remove deletes an orphan, and its directory if that is left empty.
func remove(orphan Result) Result {
	dir, err := filepath.Rel(orphan.suite, filepath.Dir(orphan.Golden))
	if err == nil {
		err = inside(orphan.suite, dir)
	}
	if err == nil {
		err = os.Remove(orphan.Golden)
	}
	if err != nil {
		orphan.Scenario = orphan.Golden
		orphan.abort(err)
		return orphan
	}
	_ = syscall.Rmdir(filepath.Dir(orphan.Golden)) // fails unless it is empty
	orphan.Status = Removed
	return orphan
}

// temporary matches the name that a golden or scenario has while it is being replaced.
var temporary = regexp.MustCompile(`^\..+\.(golden|txtar)\d+$`)

// removeTemporaries clears up after an update that was killed. One that stays does no harm.
func removeTemporaries(suite string) {
	root, err := os.OpenRoot(suite)
	if err != nil {
		return
	}
	defer root.Close()
	for _, dir := range [...]string{ScriptsDir, GoldenDir} {
		_ = fs.WalkDir(root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && temporary.MatchString(entry.Name()) {
				_ = root.Remove(name)
			}
			return nil
		})
	}
}
