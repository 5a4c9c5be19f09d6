package embedded

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/shell"
	"github.com/skillsim/skillsim/internal/target"
)

// agent implements [target.Agent].
type agent struct {
	engine *engine.Engine
	emit   func(event.Event)
	hooks  []target.Hook
}

func (a *agent) emitIn(session string, e event.Event) {
	e.Session = event.SessionID(session)
	a.emit(e)
}

// warn says what the engine dropped from the set-up.
func (a *agent) warn() {
	problems := a.engine.Problems()
	for _, skipped := range a.engine.SkippedSkills() {
		problems = append(problems, skipped.Why)
	}
	for _, p := range problems {
		a.emitIn(a.engine.Session(), event.Event{Kind: event.Warning, At: p.String(), Text: p.Advice()})
	}
}

func (a *agent) Prompt(ctx context.Context, text string) error {
	return a.show(a.engine.Prompt(ctx, text))
}

func (a *agent) Compact(ctx context.Context) error { return a.show(a.engine.Compact(ctx)) }

// show turns an error that an agent would show its user into an event.
func (a *agent) show(err error) error {
	shown, ok := failed(err)
	if !ok {
		return err
	}
	a.emitIn(a.engine.Session(), shown)
	return nil
}

func (a *agent) Select(_ context.Context, mode string) error { return a.engine.Select(mode) }
func (a *agent) Switch(_ context.Context, mode string) error { return a.engine.Switch(mode) }
func (a *agent) Resume(_ context.Context, n int) error       { return a.engine.Resume(n) }
func (a *agent) Mode() string                                { return a.engine.Mode() }
func (a *agent) Close() error                                { return nil }

func (a *agent) Tab(_ context.Context, back bool) error {
	a.engine.Tab(back)
	return nil
}

func (a *agent) NewSession(context.Context) error {
	a.engine.NewSession()
	return nil
}

func (a *agent) Decide(_ context.Context, name, action, resource string) (event.Check, error) {
	name = cmp.Or(name, a.engine.Running())
	d, err := a.engine.Consult(name, action, resource)
	return Check(name, d), err
}

func (a *agent) AddStub(stub shell.Stub) error {
	a.engine.AddStub(stub)
	return nil
}

func (a *agent) AddHook(hook target.Hook) error {
	a.hooks = append(a.hooks, hook)
	return nil
}

func (a *agent) applyHooks(_ context.Context, _ string, d engine.Decision) engine.Effect {
	for _, hook := range slices.Backward(a.hooks) {
		if permission.Match(permission.Canonical(hook.Action), d.Action) && permission.Match(hook.Pattern, d.Resource) {
			return hook.Effect
		}
	}
	return d.Effect
}
