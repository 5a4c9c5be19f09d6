package config

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suggest"
)

// reject records an invalid part. Unless it is forgiven, it stops the agent.
func (l *loader) reject(fault *source.Error) {
	l.concealFault(fault)
	l.faults = append(l.faults, fault)
}

// forgive turns all but the first keep faults into problems.
func (l *loader) forgive(keep int, outcome string) {
	for _, fault := range l.faults[keep:] {
		l.drop(fault, outcome)
	}
	l.faults = l.faults[:keep]
}

// drop records a part that is left out.
func (l *loader) drop(fault *source.Error, outcome string) {
	fault.Message += ", so " + outcome
	l.config.Problems = append(l.config.Problems, fault)
}

// passOver notes those of the keys that n has, which mean nothing where it stands.
func (l *loader) passOver(n document.Node, where, hint string, keys ...string) {
	for _, member := range n.Items {
		if slices.Contains(keys, member.Key) {
			l.drop(source.Errorf(member.Pos, "%q is not a key of %s", member.Key, where).WithHint(hint), "it is ignored")
		}
	}
}

// noteMisspelt notes a slip in the one key whose loss opens everything up.
func (l *loader) noteMisspelt(n document.Node) {
	keys := []string{"permission", "permissions"}
	for _, member := range n.Items {
		if _, near := suggest.Closest(member.Key, keys); near && !slices.Contains(keys, member.Key) {
			l.drop(source.Errorf(member.Pos, "%q is not a key", member.Key).WithHint(suggest.Hint(member.Key, keys)), "its rules are ignored")
		}
	}
}

// expect reports whether n is there and of one of the kinds. Any other is rejected.
func (l *loader) expect(n document.Node, kinds ...document.Kind) bool {
	if n.Kind == document.Missing {
		return false
	}
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		if n.Kind == kind {
			return true
		}
		names[i] = string(kind)
	}
	subject := "this value"
	if n.Key != "" {
		subject = `"` + n.Key + `"`
	}
	hint := "make it " + strings.Join(names, " or ")
	if n.Kind == document.Null && strings.HasSuffix(n.Pos.File, ".md") {
		hint += ", and indent what belongs to it with spaces, not tabs"
	}
	if n.Kind == document.String && strings.HasPrefix(n.Text, "{") && strings.HasSuffix(n.Pos.File, ".md") {
		hint = "close its braces, and quote any other value that holds a colon: either slip turns a map in braces into text"
	}
	l.reject(source.Errorf(n.Pos, "%s is %s", subject, n.Kind).WithHint(hint))
	return false
}

// items returns the children of a list or map, or nothing if n is not of that kind.
func (l *loader) items(n document.Node, kind document.Kind) []document.Node {
	if !l.expect(n, kind) {
		return nil
	}
	return n.Items
}

func (l *loader) values(list document.Node) []Value {
	var values []Value
	for _, item := range l.items(list, document.List) {
		if l.expect(item, document.String) {
			values = append(values, l.value(item))
		}
	}
	return values
}
