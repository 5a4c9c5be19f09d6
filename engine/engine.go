package engine

import (
	"errors"
	"fmt"
	"path"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/skills"
)

// Options say where an engine runs and whom it talks to.
type Options struct {
	Profile Profile // from [LookupProfile]
	FS      FS
	Home    string // the user's home directory, in FS
	Dir     string // the working directory, in FS
	Env     map[string]string

	// Limit is the model's window. With none, only an overflow sets off a summary.
	Limit Limit
	// Provider may be nil for an engine that is only inspected.
	Provider Provider
	// Approver may be nil, and then every request is rejected.
	Approver Approver
	Hooks    []Hook
	// Observe, if set, is told of each event and the session it happened in.
	Observe func(session string, event Event)
}

// An Engine is one running agent. It is not safe for concurrent use, but its
// provider, approver, hooks and observer may call the methods that only inspect it.
type Engine struct {
	opts    Options
	profile Profile

	place    layout.Place
	repo     string // the real path of the repository, or empty
	config   config.Config
	catalog  *skills.Catalog
	agents   []*agent // in Tab order
	groups   modeGroups
	problems []*Problem

	instructions string // as the system prompt holds them

	approvals permission.Approvals
	stubs     []Stub

	sessions []*session // the top-level ones
	current  *session
	running  *session // the innermost session in mid-turn, or nil
}

// New reads the config and skills in opts.FS and opens an empty session.
// A fault in the config is a [*Problem], or several joined.
func New(opts Options) (*Engine, error) {
	if opts.Profile.name == "" {
		return nil, errors.New("engine: no profile; take one from LookupProfile")
	}
	if opts.FS == nil || !path.IsAbs(opts.Home) || !path.IsAbs(opts.Dir) {
		return nil, fmt.Errorf("engine: want an FS and absolute paths in it, have Home %q and Dir %q", opts.Home, opts.Dir)
	}
	e := &Engine{opts: opts, profile: opts.Profile}
	e.locate()
	sources := e.place.Sources()

	var err error
	if e.config, err = config.Load(e.place, sources, e.profile.config); err != nil {
		return nil, err
	}
	e.problems = e.config.Problems
	e.catalog = skills.Discover(e.place, sources, &e.config, e.profile.skills)
	e.agents = e.resolveAgents()
	e.groups = e.resolveGroups()
	first, err := e.defaultAgent()
	if err != nil {
		return nil, err
	}
	e.openSession(first)
	return e, nil
}

// AddStub makes an external program answer in the shell tool. Later stubs win.
func (e *Engine) AddStub(stub Stub) { e.stubs = append(e.stubs, stub) }

func (e *Engine) emit(s *session, event Event) {
	if e.opts.Observe != nil {
		e.opts.Observe(s.id, event)
	}
}
