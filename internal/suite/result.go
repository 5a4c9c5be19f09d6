package suite

import (
	"errors"
	"strings"
	"time"

	"github.com/skillsim/skillsim/internal/player"
	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/shell"
	"github.com/skillsim/skillsim/internal/source"
)

// A Status is how a run ended.
type Status string

// The statuses. The last two are about a golden that no scenario uses.
const (
	Passed   Status = "pass"
	KnownBug Status = "known-bug" // passed, with assertions that fail as marked
	Updated  Status = "updated"   // passed, and its golden was written
	Skipped  Status = "skip"
	Failed   Status = "fail"
	Broken   Status = "error" // could not run
	Orphan   Status = "orphan"
	Removed  Status = "removed"
)

// A Result is one scenario's run on one target. Every report is made from these.
type Result struct {
	Scenario  string           `json:"scenario,omitempty"`
	Target    string           `json:"target,omitempty"`
	Status    Status           `json:"status"`
	Reason    string           `json:"reason,omitempty"` // for a skip or an orphan
	Failures  []player.Failure `json:"failures,omitempty"`
	KnownBugs []player.Failure `json:"known_bugs,omitempty"`
	Warnings  []string         `json:"warnings,omitempty"`
	Golden    string           `json:"golden,omitempty"` // the file that holds it
	Diff      string           `json:"diff,omitempty"`
	Rerun     string           `json:"rerun,omitempty"`

	OtherProfile bool          `json:"-"` // skipped because it is not meant for this target
	Elapsed      time.Duration `json:"-"`

	suite string // of an orphan
}

// Bad reports whether the result keeps the run from passing.
func (r Result) Bad() bool { return r.Status == Failed || r.Status == Broken }

func (r *Result) fail(pos source.Pos, message string, details ...string) {
	r.Status = Failed
	r.Failures = append(r.Failures, player.Failure{Pos: pos, Message: message, Details: details})
}

// abort records why the scenario could not run.
func (r *Result) abort(err error) {
	r.Status = Broken
	faults, ok := errors.AsType[scenario.Errors](err)
	if !ok {
		fault, ok := errors.AsType[*source.Error](err)
		if !ok {
			fault = source.Errorf(source.Pos{File: r.Scenario}, "%v", err)
		}
		faults = scenario.Errors{fault}
	}
	for _, fault := range faults {
		lines := strings.Split(strings.TrimSpace(fault.Advice()), "\n")
		r.Failures = append(r.Failures, player.Failure{Pos: fault.Pos, Message: lines[0], Details: lines[1:]})
	}
}

// A Summary counts the results of a run.
type Summary struct {
	Passed    int `json:"passed"`
	KnownBugs int `json:"known_bugs"`
	Updated   int `json:"updated"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
	Broken    int `json:"errors"`
	Orphans   int `json:"orphans"`
	Removed   int `json:"removed"`
	NotRun    int `json:"not_run"` // scenarios left out by an interrupt or --fail-fast
}

func (s *Summary) count(status Status) {
	switch status {
	case Passed:
		s.Passed++
	case KnownBug:
		s.KnownBugs++
	case Updated:
		s.Updated++
	case Skipped:
		s.Skipped++
	case Failed:
		s.Failed++
	case Broken:
		s.Broken++
	case Orphan:
		s.Orphans++
	case Removed:
		s.Removed++
	}
}

// rerun spells the command that runs one result again, for a shell.
func rerun(r Result, flags []string) string {
	path := r.Scenario
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := []string{"skillsim", "run", path}
	if r.Target != "" {
		words = append(words, "--target", r.Target)
	}
	return shell.Join(append(words, flags...))
}
