package config

import (
	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suggest"
)

// agentRules reads the map forms of an agent. A key of "permission" takes the place of that of "tools".
func (l *loader) agentRules(n document.Node, layer permission.Layer) table {
	tools, rules := l.toolsMap(n.Get("tools"), layer), l.permissionMap(n.Get("permission"), layer)
	if l.policy.Lists {
		l.refusePatterns(n.Get("permission"), "question", "websearch", "doom_loop")
	}
	if l.policy.ToolsOffWins {
		return append(tools, rules...)
	}
	return tools.byAction().overlay(rules, latest)
}

// toolsMap reads {name: true|false}.
func (l *loader) toolsMap(tools document.Node, layer permission.Layer) table {
	var rules table
	for _, tool := range l.items(tools, document.Map) {
		if !l.expect(tool, document.Bool) {
			continue
		}
		rule := permission.Rule{Action: l.action(toolAction(tool.Key)), Pattern: "*", Effect: permission.Deny, Layer: layer, Pos: tool.Pos, Switch: l.policy.ToolsOffWins}
		if tool.Is(true) {
			rule.Effect = permission.Allow
		}
		rules = append(rules, row{key: tool.Key, bare: true, rules: []permission.Rule{rule}})
	}
	return rules
}

func toolAction(tool string) string {
	if tool == "write" || tool == "patch" {
		return "edit"
	}
	return tool
}

// permissionMap reads "effect", {action: effect} and {action: {pattern: effect}}.
func (l *loader) permissionMap(n document.Node, layer permission.Layer) table {
	if !l.expect(n, document.String, document.Map) {
		return nil
	}
	actions := n.Items
	if n.Kind == document.String {
		n.Key = "*"
		actions = []document.Node{n}
	}
	if !l.policy.Lists {
		l.refusePatterns(n, "question", "websearch", "doom_loop", "webfetch", "todowrite")
	}
	var rules table
	for _, entry := range actions {
		if !l.expect(entry, document.String, document.Map) {
			continue
		}
		action, r := l.action(entry.Key), row{key: entry.Key, bare: entry.Kind == document.String}
		if r.bare {
			r.rules = l.appendRule(nil, action, "*", entry, layer)
		}
		for _, pattern := range entry.Items {
			r.rules = l.appendRule(r.rules, action, pattern.Key, pattern, layer)
		}
		rules = append(rules, r)
	}
	return rules
}

// refusePatterns rejects a map of patterns for actions that take none.
func (l *loader) refusePatterns(rules document.Node, actions ...string) {
	for _, action := range actions {
		if n := rules.Get(action); n.Kind == document.Map {
			l.reject(source.Errorf(n.Pos, "%q takes no patterns", action).WithHint(`make it "allow", "ask" or "deny"`))
		}
	}
}

// refuseList rejects the list of rules in n, under a profile without lists.
func (l *loader) refuseList(n document.Node) {
	if list := n.Get("permissions"); list.Kind != document.Missing && !l.policy.Lists {
		l.reject(source.Errorf(list.Pos, "%q is not a key of this profile", list.Key).WithHint(`write the rules as a map under "permission"`))
	}
}

// permissionList reads [{action, resource, effect}].
func (l *loader) permissionList(n document.Node, layer permission.Layer) table {
	switch {
	case !l.policy.Lists:
		return nil
	case n.Kind == document.Map:
		l.reject(source.Errorf(n.Pos, "%q is a map", n.Key).WithHint(`rename it to "permission", or make it a list of {action, resource, effect}`))
		return nil
	}
	var rules table
	for _, entry := range l.items(n, document.List) {
		action, resource, effect := entry.Get("action"), entry.Get("resource"), entry.Get("effect")
		if action.Kind != document.String || resource.Kind != document.String || effect.Kind == document.Missing {
			l.reject(source.Errorf(entry.Pos, "this rule is incomplete").WithHint("give it an action, a resource and an effect"))
			continue
		}
		effect.Pos = entry.Pos
		rules = append(rules, row{key: action.Text, rules: l.appendRule(nil, action.Text, resource.Text, effect, layer)})
	}
	return rules
}

func (l *loader) appendRule(rules []permission.Rule, action, pattern string, effect document.Node, layer permission.Layer) []permission.Rule {
	if !l.expect(effect, document.String) {
		return rules
	}
	rule := permission.Rule{Action: action, Pattern: pattern, Effect: permission.Effect(effect.Text), Layer: layer, Pos: effect.Pos}
	if !rule.Effect.Valid() {
		l.reject(source.Errorf(effect.Pos, "%q is not an effect", effect.Text).WithHint(suggest.Hint(effect.Text, []string{"allow", "ask", "deny"})))
		return rules
	}
	onFiles := action == "read" || action == "edit" || action == "external_directory"
	if expanded := l.place.ExpandHome(pattern); expanded != pattern && (onFiles || l.policy.HomeInAnyPattern) {
		rule.Pattern, rule.Written = expanded, pattern
	}
	if written := l.written(effect.Pos, pattern); written != pattern {
		rule.Written = written
	}
	return append(rules, rule)
}

// action returns the action that a key of the map forms stands for.
func (l *loader) action(key string) string {
	if !l.policy.Lists {
		return key
	}
	return permission.Meant(key)
}
