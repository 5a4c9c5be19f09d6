package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillsim/skillsim/internal/permission"
)

// Actions that are no tool's own.
const (
	actionExternal = "external_directory"
	actionDoomLoop = "doom_loop"
)

// A Hook sees each decision that is not a configured deny, before the user is
// asked, and returns the effect it should have.
type Hook func(ctx context.Context, agent string, d Decision) Effect

// A check is one question that a call puts to the rules.
type check struct {
	action    string
	resources []string
	save      []string
	exact     bool         // save holds names, not patterns
	allowance bool         // an ask becomes an allow, for this check alone
	unless    func() error // fails the call before the rules are consulted
}

func savingItself(action, resource string) check {
	return check{action: action, resources: []string{resource}, save: []string{resource}, exact: true}
}

func savingAll(action, resource string) check {
	return check{action: action, resources: []string{resource}, save: []string{"*"}}
}

// checkOne is the check of a file or a search.
func (e *Engine) checkOne(action, resource string) check {
	if e.profile.alwaysSavesAll {
		return savingAll(action, resource)
	}
	return savingItself(action, resource)
}

// decide answers a check for one resource, short of hooks and the user.
func (e *Engine) decide(a *agent, chk check, resource string) Decision {
	d := a.ranking(chk.action).Decide(resource)
	if policy, ok := e.Forbids(chk.action, resource); ok {
		return forbidden(d, policy)
	}
	switch {
	case d.Effect == Allow, d.Effect == Deny && !e.profile.alwaysBeatsDeny:
		return d
	case d.Effect == Ask && chk.allowance:
		return d.Overruled(Allow, permission.ByAllowance)
	case e.approvals.Cover(chk.action, resource):
		return d.Overruled(Allow, permission.ByApproval)
	}
	return d
}

func forbidden(d Decision, policy Rule) Decision {
	d.Effect, d.By, d.Matched = Deny, permission.ByRule, slices.Insert(d.Matched, 0, policy)
	return d
}

// pass returns nil if the call may go past chk, asking the user if need be.
func (e *Engine) pass(ctx context.Context, c *call, chk check) error {
	a := c.session.agent
	decisions := make([]Decision, len(chk.resources))
	for i, resource := range chk.resources {
		decisions[i] = e.decide(a, chk, resource)
	}
	has := func(effect Effect) bool {
		return slices.ContainsFunc(decisions, func(d Decision) bool { return d.Effect == effect })
	}
	if !has(Deny) {
		for i := range decisions {
			decisions[i] = e.runHooks(ctx, a, decisions[i])
		}
	}
	for _, d := range decisions {
		e.emit(c.session, Decided{CallID: c.ID, Agent: a.Name, Decision: d})
	}
	switch {
	case has(Deny):
		// The message names no resource and no rule: either could give a denied skill away.
		return &refusal{Denied, "Permission denied: " + chk.action}
	case has(Ask):
		return e.ask(ctx, c, chk)
	}
	return nil
}

func (e *Engine) runHooks(ctx context.Context, a *agent, d Decision) Decision {
	for _, hook := range e.opts.Hooks {
		effect := hook(ctx, a.Name, d)
		if !effect.Valid() {
			effect = Deny
		}
		d = d.Overruled(effect, permission.ByHook)
	}
	return d
}

func (e *Engine) ask(ctx context.Context, c *call, chk check) error {
	request := PermissionRequest{CallID: c.ID, Action: chk.action, Resources: chk.resources, Save: chk.save}
	reply := Reply{Answer: Reject}
	if c.rejection != nil {
		if e.profile.sharesFeedback {
			reply = *c.rejection
		}
	} else if e.opts.Approver != nil {
		var err error
		if reply, err = e.opts.Approver.Approve(ctx, request); err != nil {
			return fmt.Errorf("asking for %s: %w", chk.action, err)
		}
	}
	e.emit(c.session, Asked{request, reply})
	switch reply.Answer {
	case Once:
		return nil
	case Always:
		e.save(chk)
		return nil
	}
	c.rejection = &reply
	if reply.Message != "" {
		return &refusal{Rejected, "The user rejected this call and said: " + reply.Message}
	}
	return &refusal{Rejected, "The user rejected this call."}
}

func (e *Engine) save(chk check) {
	for _, pattern := range chk.save {
		if chk.exact {
			e.approvals.SaveExact(chk.action, pattern)
		} else {
			e.approvals.Save(chk.action, pattern)
		}
	}
}
