package player

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/world"
)

// tilde writes the home as ~, but leaves /home/username and /mnt/home/user alone.
func tilde(text string) string {
	var out strings.Builder
	done := 0
	for from := 0; ; {
		i := strings.Index(text[from:], world.Home)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(world.Home)
		inPath := start > 0 && (inName(text[start-1]) || text[start-1] == '.')
		if !inPath && (from == len(text) || !inName(text[from])) {
			out.WriteString(text[done:start] + "~")
			done = from
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func inName(c byte) bool {
	return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// spell writes paths as events and messages show them.
func (p *player) spell(text string) string {
	if p.opts.Raw {
		return text
	}
	return tilde(text)
}

func (p *player) spellEvent(e event.Event) event.Event {
	if p.omit && e.Kind == event.Result && e.Status == event.OK {
		e.Text, e.Raw = "", ""
	}
	if p.opts.Raw {
		return e
	}
	e.Text, e.Raw, e.At = tilde(e.Text), tilde(e.Raw), tilde(e.At)
	e.Resources, e.Save = mapped(e.Resources, tilde), mapped(e.Save, tilde)
	e.Args = mapped(e.Args, func(arg event.Arg) event.Arg { return event.Arg{Key: arg.Key, Value: tilde(arg.Value)} })
	if e.Rule != nil {
		e.Rule = new(tildeRule(*e.Rule))
	}
	if e.Check != nil {
		check := *e.Check
		check.Resource, check.Beaten = tilde(check.Resource), mapped(check.Beaten, tildeRule)
		if check.Rule != nil {
			check.Rule = new(tildeRule(*check.Rule))
		}
		e.Check = &check
	}
	return e
}

func tildeRule(rule event.Rule) event.Rule {
	rule.Pattern, rule.File = tilde(rule.Pattern), tilde(rule.File)
	return rule
}

// mapped copies, since the target may still hold the original.
func mapped[S ~[]E, E any](list S, f func(E) E) S {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = f(item)
	}
	return list
}
