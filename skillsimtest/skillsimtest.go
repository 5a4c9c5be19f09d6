// Package skillsimtest runs a skillsim suite as subtests of go test.
//
//	var update = flag.Bool("update", false, "rewrite the goldens")
//
//	func TestAgentSetUp(t *testing.T) {
//		skillsimtest.Run(t, ".skillsim", skillsimtest.Options{Update: *update})
//	}
package skillsimtest

import (
	"cmp"
	"path/filepath"
	"testing"
	"time"

	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/project"
	"github.com/skillsim/skillsim/internal/report"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/target/opencode"
	"github.com/skillsim/skillsim/internal/target/resolve"
	"github.com/skillsim/skillsim/internal/term"
)

// Options mirror the flags of skillsim run. The zero value gives its defaults.
type Options struct {
	Target     string        // as --target; empty for the profiles that each scenario lists
	Fixtures   string        // as --fixtures
	Timeout    time.Duration // as --timeout
	NoSkips    bool          // as --no-skips
	AllowLinks []string      // as --allow-link
	// Update writes the goldens of the scenarios whose lines all hold. It removes
	// none, since go test may have been told to run only some.
	Update bool
}

// batch returns the options of a run, less its target.
func (o Options) batch() suite.Options {
	batch := suite.Options{Update: o.Update, Play: player.Options{
		Fixtures: o.Fixtures, Timeout: o.Timeout, NoSkips: o.NoSkips,
		Project: project.Source{AllowLinks: o.AllowLinks, Cache: new(project.Cache)},
	}}
	if o.Fixtures != "" {
		batch.Flags = append(batch.Flags, "--fixtures", o.Fixtures)
	}
	if o.Timeout != 0 {
		batch.Flags = append(batch.Flags, "--timeout", o.Timeout.String())
	}
	if o.NoSkips {
		batch.Flags = append(batch.Flags, "--no-skips")
	}
	for _, target := range o.AllowLinks {
		batch.Flags = append(batch.Flags, "--allow-link", target)
	}
	return batch
}

// Main is the body of TestMain for a package whose Target is a real binary. That
// binary's sandbox and shell are the test binary, started under other names.
func Main(m *testing.M) {
	opencode.RunHelper()
	m.Run()
}

// Run runs the scenarios that path selects, as skillsim run PATH does. Each is a
// parallel subtest named TOPIC/NAME, with a subtest for each of its targets.
func Run(t *testing.T, path string, opts Options) {
	t.Helper()
	selection, err := suite.Select([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	batch := opts.batch()
	if opts.Target != "" {
		if batch.Target, err = resolve.Target(t.Context(), opts.Target, resolve.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	runner, err := suite.NewRunner(batch)
	if err != nil {
		t.Fatal(err)
	}
	for _, orphan := range selection.Orphans() {
		t.Logf("%s: %s", orphan.Golden, report.Body(orphan, term.Palette{}))
	}
	// Real binaries are too large to run as many at once as -parallel may allow.
	slots := make(chan struct{}, suite.Jobs(0, batch.Target))
	for _, file := range selection.Files {
		t.Run(cmp.Or(file.Name, filepath.Base(file.Path)), func(t *testing.T) {
			t.Parallel()
			slots <- struct{}{}
			defer func() { <-slots }()
			s, err := scenario.Load(file.Path)
			for _, result := range runner.Scenario(t.Context(), file, scenario.Parsed{Scenario: s, Err: err}) {
				t.Run(cmp.Or(result.Target, "script"), func(t *testing.T) { show(t, result) })
			}
		})
	}
}

func show(t *testing.T, result suite.Result) {
	switch body := report.Body(result, term.Palette{}); {
	case result.Bad():
		t.Error("\n" + body)
	case result.Status == suite.Skipped:
		t.Skip(body)
	case result.Status == suite.Updated:
		t.Log("wrote " + result.Golden)
	case body != "":
		t.Log(body)
	}
}
