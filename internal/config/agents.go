package config

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suggest"
	"github.com/skillsim/skillsim/internal/vfs"
)

// An agentDraft is an agent that later files may still change.
type agentDraft struct {
	Agent
	rules table
}

func (d *agentDraft) finish(policy Policy) Agent {
	d.Rules = d.rules.flatten(policy)
	if !policy.DeepMerge {
		slices.SortStableFunc(d.Rules, func(a, b permission.Rule) int { return cmp.Compare(a.Layer, b.Layer) })
	}
	return d.Agent
}

func (l *loader) applyAgent(name string, n document.Node, layer permission.Layer) {
	if !l.expect(n, document.Map) {
		return
	}
	agent := l.byName[name]
	if agent == nil {
		agent = &agentDraft{Agent: Agent{Name: name}}
		l.byName[name] = agent
		l.agents = append(l.agents, agent)
	}
	agent.Pos = n.Pos
	l.setString(&agent.Description, n.Get("description"))
	l.setString(&agent.Prompt, n.Get("prompt"))
	l.setBool(&agent.Hidden, n.Get("hidden"))
	l.setBool(&agent.Disabled, n.Get("disable"))
	l.setCount(&agent.Steps, n.Get("maxSteps"))
	l.setCount(&agent.Steps, n.Get("steps"))
	if l.policy.Lists {
		l.setString(&agent.Prompt, n.Get("system"))
		l.setBool(&agent.Disabled, n.Get("disabled"))
	}
	if mode := n.Get("mode"); l.expect(mode, document.String) {
		modes := []string{string(Primary), string(Subagent), string(Both)}
		if slices.Contains(modes, mode.Text) {
			agent.Mode = AgentMode(mode.Text)
		} else {
			l.reject(source.Errorf(mode.Pos, "%q is not a mode", mode.Text).WithHint(suggest.Hint(mode.Text, modes)))
		}
	}
	agent.rules = l.combine(agent.rules, l.ownRules(n, layer))
}

func (l *loader) readAgentFiles(dir string) {
	err := vfs.Walk(l.place.FS, dir, true, func(entry vfs.Entry) error {
		name, isMarkdown := strings.CutSuffix(entry.Rel, ".md")
		if entry.Err != nil {
			l.drop(source.Unreadable(entry.Path, entry.Err), "it is skipped")
		} else if isMarkdown && !entry.Dir {
			l.readAgentFile(name, entry.Path)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.drop(source.Unreadable(dir, err), "its agents are skipped")
	}
}

func (l *loader) readAgentFile(name, file string) {
	data, err := l.place.FS.ReadFile(file)
	if err != nil {
		l.drop(source.Unreadable(file, err), "agent "+name+" is dropped")
		return
	}
	md, fault := document.ParseMarkdown(file, data)
	if fault != nil && !l.policy.KeepBrokenAgents {
		l.drop(fault, "agent "+name+" is dropped")
		return
	}
	if fault != nil {
		l.drop(fault, "agent "+name+" is loaded without its mode and rules")
	}
	front := document.Node{Kind: document.Map, Pos: source.Pos{File: file, Line: 1}, Items: md.Front.Items}
	if l.policy.Lists && front.Get("permissions").Kind == document.List {
		front.Items = slices.DeleteFunc(front.Items, l.dropOlderForm)
	}
	if given := front.Get("name"); given.Kind == document.String && !l.policy.Lists {
		name = given.Text
	}
	l.applyAgent(name, front, permission.AgentFile)
	l.byName[name].Prompt = md.Body
}

// dropOlderForm reports, and notes, a key that the list form displaces in a Markdown agent.
func (l *loader) dropOlderForm(n document.Node) bool {
	if n.Key != "permission" && n.Key != "tools" {
		return false
	}
	l.drop(source.Errorf(n.Pos, `%q stands beside "permissions"`, n.Key).WithHint("move its rules into the list"), "it is ignored")
	return true
}
