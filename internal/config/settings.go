package config

import (
	"strconv"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
)

// apply lays one file over what has been read. Unknown keys are ignored.
func (l *loader) apply(root document.Node, layer permission.Layer) {
	if l.policy.DeepMerge {
		l.tools = l.combine(l.tools, l.toolsMap(root.Get("tools"), layer))
		l.rules = l.combine(l.rules, l.permissionMap(root.Get("permission"), layer))
		l.permissionList(root.Get("permissions"), layer)
	} else {
		l.rules = append(l.rules, l.ownRules(root, layer)...)
	}
	for _, agent := range l.items(root.Get("agent"), document.Map) {
		l.applyAgent(agent.Key, agent, permission.AgentConfig)
	}
	if l.policy.Lists {
		for _, agent := range l.items(root.Get("agents"), document.Map) {
			l.applyAgent(agent.Key, agent, permission.AgentConfig)
		}
		l.applyPolicies(root.Get("policies"), layer)
	}
	if n := root.Get("default_agent"); l.expect(n, document.String) {
		l.config.DefaultAgent = Value{n.Text, n.Pos}
	}
	for _, group := range l.items(root.Get("mode_groups"), document.List) {
		l.config.ModeGroups = append(l.config.ModeGroups, l.values(group))
	}
	for _, instruction := range l.values(root.Get("instructions")) {
		l.config.Instructions = append(l.config.Instructions, instruction.Text)
	}
	l.setBool(&l.config.ContinueOnReject, root.Get("experimental").Get("continue_loop_on_deny"))
	l.applyLimits(root)
	l.applySkills(root.Get("skills"))
	l.applyCompaction(root.Get("compaction"))
}

func (l *loader) applyLimits(root document.Node) {
	l.setCount(&l.config.SubagentDepth, root.Get("subagent_depth"))
	if l.policy.Lists {
		l.setCount(&l.config.SubagentDepth, root.Get("experimental").Get("subagent_depth"))
	}
	l.setCount(&l.config.MaxOutputLines, root.Get("tool_output").Get("max_lines"))
	l.setCount(&l.config.MaxOutputBytes, root.Get("tool_output").Get("max_bytes"))
}

func (l *loader) applySkills(skills document.Node) {
	paths := skills
	if !l.policy.Lists || skills.Kind != document.List {
		l.expect(skills, document.Map)
		paths = skills.Get("paths")
	}
	if l.policy.DeepMerge && paths.Kind == document.List {
		l.config.SkillPaths = nil // a merge replaces lists
	}
	l.config.SkillPaths = append(l.config.SkillPaths, l.values(paths)...)
}

func (l *loader) applyPolicies(policies document.Node, layer permission.Layer) {
	for _, rule := range l.permissionList(policies, layer).flatten(l.policy) {
		if permission.Match(rule.Action, "skill.use") {
			rule.Action = "skill"
			l.config.SkillPolicies = append(l.config.SkillPolicies, rule)
		}
	}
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
	l.setCount(&c.Buffer, n.Get("reserved"))
	l.setCount(&c.KeepTokens, n.Get("preserve_recent_tokens"))
	l.setCount(&c.KeepTurns, n.Get("tail_turns"))
	if !l.policy.Lists {
		return
	}
	l.setCount(&c.KeepTokens, n.Get("keep").Get("tokens"))
	buffer := n.Get("buffer")
	if percent, err := strconv.Atoi(strings.TrimSuffix(buffer.Text, "%")); err == nil && buffer.Kind == document.String {
		c.BufferPercent = &percent
	} else {
		l.setCount(&c.Buffer, buffer)
	}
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
