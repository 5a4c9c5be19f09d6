// Package embedded runs scenarios on the engine, in process.
package embedded

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/target"
	"github.com/skillsim/skillsim/internal/world"
)

// A Target is the engine under one profile, perhaps with changed behaviours.
type Target struct {
	info    target.Info
	profile engine.Profile
	changes []target.Setting
}

// New returns the target for a spec such as "reference" or "reference,skill-files=none".
func New(spec string) (*Target, error) {
	parts := strings.Split(spec, ",")
	stock, err := engine.LookupProfile(strings.TrimSpace(parts[0]))
	if err != nil {
		return nil, err
	}
	t := &Target{profile: stock}
	for _, part := range parts[1:] {
		behaviour, value, ok := strings.Cut(strings.TrimSpace(part), "=")
		if !ok {
			return nil, fmt.Errorf("%q in target %s is not BEHAVIOUR=VALUE", part, spec)
		}
		if err := t.profile.Set(behaviour, value); err != nil {
			return nil, err
		}
		t.changes = append(t.changes, target.Setting{Behaviour: behaviour, Value: value})
	}
	// A value equal to the profile's still overrides a scenario's own "set".
	t.info = target.Info{Name: spec, Profile: stock.Name(), Changed: len(t.changes) > 0}
	return t, nil
}

// Info implements [target.Target].
func (t *Target) Info() target.Info { return t.info }

// Start implements [target.Target].
func (t *Target) Start(_ context.Context, setup target.Setup) (target.Agent, error) {
	profile := t.profile
	for _, s := range setup.Settings {
		if slices.ContainsFunc(t.changes, func(c target.Setting) bool { return c.Behaviour == s.Behaviour }) {
			continue
		}
		if err := profile.Set(s.Behaviour, s.Value); err != nil {
			return nil, err
		}
	}
	a := &agent{emit: setup.Emit}
	var err error
	a.engine, err = engine.New(engine.Options{
		Profile:  profile,
		FS:       setup.World.FS,
		Home:     world.Home,
		Dir:      setup.Dir,
		Env:      setup.Env,
		Limit:    setup.Limit,
		Provider: setup.Model,
		Approver: setup.User,
		Hooks:    []engine.Hook{a.applyHooks},
		Observe:  func(session string, e engine.Event) { a.emitIn(session, translate(e)) },
	})
	if err != nil {
		return nil, err
	}
	a.warn()
	return a, nil
}
