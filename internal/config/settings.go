package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/search"
	"github.com/skillsim/skillsim/internal/source"
)

// apply lays one file over what has been read. Unknown keys are ignored.
func (l *loader) apply(root document.Node, layer permission.Layer) {
	tools, rules := l.toolsMap(root.Get("tools"), layer), l.permissionMap(root.Get("permission"), layer)
	if l.policy.DeepMerge {
		l.tools, tools = l.combine(l.tools, tools), nil
	}
	l.rules = l.combine(l.rules, slices.Concat(tools, rules, l.permissionList(root.Get("permissions"), layer)))
	l.refuseList(root)
	l.noteMisspelt(root)
	l.applyAgents(root)
	l.applyPolicies(root, layer)
	if n := root.Get("default_agent"); l.expect(n, document.String) {
		l.config.DefaultAgent = l.value(n)
	}
	for _, group := range l.items(root.Get("mode_groups"), document.List) {
		l.config.ModeGroups = append(l.config.ModeGroups, l.values(group))
	}
	for _, instruction := range l.local(root.Get("instructions")) {
		if err := search.CheckGlob(instruction.Text); err != nil {
			l.reject(source.Errorf(instruction.Pos, "%v", err).WithHint("write it as several"))
			continue
		}
		l.config.Instructions = append(l.config.Instructions, instruction.Text)
	}
	if experimental := root.Get("experimental"); l.policy.Lists {
		l.passOver(experimental, "this profile", "remove it", "continue_loop_on_deny", "primary_tools")
	} else {
		l.setBool(&l.config.ContinueOnReject, experimental.Get("continue_loop_on_deny"))
		if tools := l.values(experimental.Get("primary_tools")); tools != nil {
			l.config.PrimaryTools = tools
		}
	}
	l.applyLimits(root)
	l.applySkills(root.Get("skills"))
	l.applyCompaction(root.Get("compaction"))
}

func (l *loader) applyLimits(root document.Node) {
	depth := root.Get("experimental").Get("subagent_depth")
	if l.policy.Lists {
		l.passOver(root, "this profile", `move it into "experimental"`, "subagent_depth")
	} else {
		depth = l.either(root.Get("subagent_depth"), depth)
	}
	l.setCount(&l.config.SubagentDepth, depth)
	l.setCount(&l.config.MaxOutputLines, root.Get("tool_output").Get("max_lines"))
	l.setCount(&l.config.MaxOutputBytes, root.Get("tool_output").Get("max_bytes"))
}

func (l *loader) applySkills(skills document.Node) {
	paths := skills
	if l.expect(skills, document.Map, document.List) && skills.Kind == document.Map {
		paths = skills.Get("paths")
	}
	if l.policy.DeepMerge && paths.Kind == document.List {
		l.config.SkillPaths = nil // a merge replaces lists
	}
	l.config.SkillPaths = append(l.config.SkillPaths, l.local(paths)...)
	l.local(skills.Get("urls")) // for its notes alone
}

const notFetched = "nothing is fetched from a URL"

// IsRemote reports whether a problem is only a URL that was not fetched, which is no fault of the config.
func IsRemote(problem *source.Error) bool { return strings.HasPrefix(problem.Message, notFetched) }

// local returns the entries of a list that are not URLs, and notes the others.
func (l *loader) local(list document.Node) []Value {
	return slices.DeleteFunc(l.values(list), func(v Value) bool {
		remote := strings.HasPrefix(v.Text, "https://") || strings.HasPrefix(v.Text, "http://")
		if remote {
			l.drop(source.Errorf(v.Pos, notFetched).WithHint("name a local copy to test it"), "the entry is left out")
		}
		return remote
	})
}

// applyPolicies puts a file's policies before the earlier ones: a project cannot lift the user's.
func (l *loader) applyPolicies(root document.Node, layer permission.Layer) {
	if !l.policy.Lists {
		l.passOver(root, "this profile", `write the rules under "permission"`, "policies")
		return
	}
	written := append(l.permissionList(root.Get("experimental").Get("policies"), layer), l.permissionList(root.Get("policies"), layer)...)
	policies := slices.DeleteFunc(written.flatten(l.policy), func(r permission.Rule) bool {
		if r.Effect == permission.Ask {
			l.reject(source.Errorf(r.Pos, "a policy cannot ask").WithHint("make it allow or deny"))
		}
		return r.Effect == permission.Ask
	})
	l.config.Policies = append(policies, l.config.Policies...)
}

func (l *loader) applyCompaction(n document.Node) {
	if !l.expect(n, document.Map) {
		return
	}
	c := &l.config.Compaction
	if auto := n.Get("auto"); l.expect(auto, document.Bool) {
		c.Auto = new(auto.Is(true))
	}
	if prune := n.Get("prune"); l.expect(prune, document.Bool) {
		c.Prune = new(prune.Is(true))
	}
	l.setCount(&c.KeepTurns, n.Get("tail_turns"))
	l.setCount(&c.KeepTokens, l.either(n.Get("preserve_recent_tokens"), n.Get("keep").Get("tokens")))
	buffer := l.either(n.Get("reserved"), n.Get("buffer"))
	digits, isPercent := strings.CutSuffix(buffer.Text, "%")
	switch percent, err := strconv.Atoi(digits); {
	case !isPercent || err != nil:
		l.setCount(&c.Buffer, buffer)
	case l.policy.Lists:
		c.Buffer, c.BufferPercent = nil, &percent
	default:
		l.drop(source.Errorf(buffer.Pos, "this profile takes no percentage").WithHint("give a number of tokens"), "it is ignored")
	}
}

// either returns the one of a setting's two spellings that counts.
func (l *loader) either(older, newer document.Node) document.Node {
	if older.Kind == document.Missing || l.policy.Lists && newer.Kind != document.Missing {
		return newer
	}
	return older
}

func (l *loader) setCount(field **int, n document.Node) {
	if l.expect(n, document.Number) {
		count, _ := strconv.ParseFloat(n.Text, 64) // a JSON number always parses
		*field = new(int(min(max(count, 0), 1e9)))
	}
}

func (l *loader) setBool(field *bool, n document.Node) {
	if l.expect(n, document.Bool) {
		*field = n.Is(true)
	}
}

func (l *loader) setString(field *string, n document.Node) {
	if l.expect(n, document.String) {
		*field = n.Text
	}
}
