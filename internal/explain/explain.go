// Package explain asks the engine how a call would fare under a user's own
// set-up, and words the answer.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/project"
	"github.com/skillsim/skillsim/internal/secret"
	"github.com/skillsim/skillsim/internal/target/embedded"
	"github.com/skillsim/skillsim/internal/term"
	"github.com/skillsim/skillsim/internal/transcript"
)

// A Side is a set-up under one target: an engine, or why none starts.
type Side struct {
	Target  string
	Profile engine.Profile
	Engine  *engine.Engine
	Err     error
}

// Open opens the set-up under each target.
func Open(live *project.Live, targets []*embedded.Target) []Side {
	sides := make([]Side, len(targets))
	for i, t := range targets {
		sides[i] = Side{Target: t.Info().Name, Profile: t.Profile()}
		sides[i].Engine, sides[i].Err = live.Engine(t.Profile())
	}
	return sides
}

// Dropped returns the parts of the config that the target itself would leave out.
func (s Side) Dropped() []*engine.Problem {
	if s.Err != nil {
		return nil
	}
	return slices.DeleteFunc(s.Engine.Problems(), config.IsRemote)
}

// A Verdict is how a call would end: an effect, or [Fails].
type Verdict string

// Fails is the verdict on a call that never reaches the rules.
const Fails Verdict = "error"

// Explain explains a call. With an error, the side has no such agent or does not start.
func (s Side) Explain(c Call) (engine.Explanation, error) {
	if s.Err != nil {
		return engine.Explanation{}, s.Err
	}
	return s.Engine.Explain(cmp.Or(c.Agent, s.Engine.Mode()), c.Action, c.Resource)
}

// Verdict says how a call would end.
func (s Side) Verdict(c Call) Verdict { return verdict(s.Explain(c)) }

func verdict(x engine.Explanation, err error) Verdict {
	if err != nil || x.Failure != "" && !x.Withheld {
		return Fails
	}
	return Verdict(x.Effect)
}

// An Answer is how a call would fare under the targets that agree on it.
type Answer struct {
	Targets []string      `json:"targets"`
	Agent   string        `json:"agent,omitempty"` // empty if it does not start
	Verdict Verdict       `json:"verdict"`
	Reason  string        `json:"reason,omitempty"` // for a verdict that the checks do not give
	Checks  []event.Check `json:"checks"`
	// Missed are the user's denies that look as if they were meant for the call, and do not match it.
	Missed []event.Rule `json:"missed,omitempty"`
}

// Answers explains a call, once for the sides that agree.
func Answers(live *project.Live, sides []Side, c Call) []Answer {
	var answers []Answer
	for _, side := range sides {
		a := side.answer(live, c)
		if i := slices.IndexFunc(answers, a.agrees); i >= 0 {
			answers[i].Targets = append(answers[i].Targets, side.Target)
		} else {
			answers = append(answers, a)
		}
	}
	return answers
}

func (s Side) answer(live *project.Live, c Call) Answer {
	x, err := s.Explain(c)
	a := Answer{Targets: []string{s.Target}, Verdict: verdict(x, err), Checks: []event.Check{}}
	if err != nil {
		a.Reason = live.Short(err.Error())
		return a
	}
	a.Agent = cmp.Or(c.Agent, s.Engine.Mode())
	switch {
	case x.Withheld:
		a.Reason = "the agent is not offered the tool"
	case x.Failure != "":
		a.Reason, _, _ = strings.Cut(x.Failure, " Available skills:")
	case len(x.Checks) == 0:
		a.Reason = "there is nothing to check"
	}
	shown := func(r event.Rule) event.Rule {
		r.File = live.Short(r.File)
		return r
	}
	for _, d := range x.Checks {
		check := embedded.Check(a.Agent, d)
		if check.Resource = secret.Hide(check.Resource); check.Rule != nil {
			*check.Rule = shown(*check.Rule)
		}
		for i, r := range check.Beaten {
			check.Beaten[i] = shown(r)
		}
		a.Checks = append(a.Checks, check)
	}
	for _, r := range missed(s.Engine, a.Agent, x) {
		a.Missed = append(a.Missed, shown(embedded.Rule(r)))
	}
	return a
}

// maxMissed keeps an answer short on a large config.
const maxMissed = 3

// missed returns the denies that match the end of a command or path, but not the whole of it.
func missed(e *engine.Engine, agent string, x engine.Explanation) []engine.Rule {
	var rules []engine.Rule
	for _, r := range UsersRules(e) {
		tail := strings.TrimPrefix(r.Pattern, "**/")
		near := func(d engine.Decision) bool {
			return d.Action == permission.Meant(r.Action) && !slices.Contains(d.Matched, r.Rule) &&
				(permission.Match("* "+tail, " "+d.Resource) || permission.Match("*/"+tail, "/"+d.Resource))
		}
		if x.Effect != engine.Deny && r.Effect == engine.Deny && slices.Contains(r.Agents, agent) && slices.ContainsFunc(x.Checks, near) {
			rules = append(rules, r.Rule)
		}
	}
	return rules[:min(len(rules), maxMissed)]
}

// agrees overlooks how the targets spell their rules, and which built-in ones they have.
func (a Answer) agrees(b Answer) bool {
	return a.Agent == b.Agent && a.Verdict == b.Verdict && a.Reason == b.Reason && slices.EqualFunc(a.Checks, b.Checks, func(x, y event.Check) bool {
		return x.Action == y.Action && x.Resource == y.Resource && x.Effect == y.Effect && x.By == y.By &&
			(x.Rule == nil || y.Rule != nil && x.Rule.Pos() == y.Rule.Pos())
	})
}

// Text words the answer for a person.
func (a Answer) Text(palette term.Palette) string {
	color := map[Verdict]term.Color{"allow": term.Green, "ask": term.Yellow}[a.Verdict]
	about := "on " + strings.Join(a.Targets, " and ")
	if a.Agent != "" {
		about = "for agent " + a.Agent + " " + about
	}
	lines := []string{palette.Paint(cmp.Or(color, term.Red), string(a.Verdict)) + "  " + term.Inert(about)}
	for line := range strings.Lines(a.Reason) {
		lines = append(lines, term.Inert(strings.TrimSpace(line)))
	}
	for _, check := range a.Checks {
		lines = append(lines, transcript.Check(check)...)
	}
	for _, r := range a.Missed {
		lines = append(lines, term.Inert(fmt.Sprintf("no match for %v  %v", r, r.Pos())))
	}
	return strings.Join(lines, "\n  ") + "\n"
}
