package player

import (
	"slices"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/scenario"
)

// prefixChange says what changed first in the part of a request that a provider
// caches, or returns "". It is coarse, so that it holds across targets.
func prefixChange(before, after *engine.Request) string {
	toolsChanged := !same(before.Tools, after.Tools)
	if toolsChanged {
		if change := toolChange(before.Tools, after.Tools); change != "" {
			return change
		}
	}
	switch {
	case !same(before.Skills, after.Skills):
		return "skill listing"
	case before.System != after.System:
		return "system prompt"
	case toolsChanged:
		return "other tools"
	}
	return ""
}

// toolChange looks at the tools of the vocabulary alone.
func toolChange(before, after []engine.ToolSpec) string {
	had, has := modelledTools(before), modelledTools(after)
	if changes := slices.Concat(missing("-", had, has), missing("+", has, had)); len(changes) > 0 {
		return "tools: " + strings.Join(changes, " ")
	}
	for _, name := range has {
		i := slices.IndexFunc(after, func(tool engine.ToolSpec) bool { return tool.Name == name })
		if !slices.Contains(before, after[i]) {
			return "description of tool " + name
		}
	}
	return ""
}

func missing(sign string, names, from []string) []string {
	var signed []string
	for _, name := range names {
		if !slices.Contains(from, name) {
			signed = append(signed, sign+name)
		}
	}
	return signed
}

func modelledTools(tools []engine.ToolSpec) []string {
	var names []string
	for _, tool := range tools {
		if scenario.Modelled(tool.Name) {
			names = append(names, tool.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// same is [slices.Equal], at no cost for a slice that the engine sends again.
func same[E comparable](a, b []E) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}
