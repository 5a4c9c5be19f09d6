package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

// readAgentFiles reads the Markdown agents of a config directory.
func (l *loader) readAgentFiles(configDir string) {
	for _, sub := range [...]string{"agent", "agents", "mode", "modes"} {
		dir, primary := configDir+"/"+sub, strings.HasPrefix(sub, "mode")
		for _, entry := range l.entries(dir) {
			switch name, isMarkdown := strings.CutSuffix(entry.Rel, ".md"); {
			case entry.Err != nil:
				l.drop(source.Unreadable(entry.Path, entry.Err), "it is skipped")
			case !entry.Dir && !isMarkdown && strings.EqualFold(path.Ext(name), ".md"):
				l.drop(source.Errorf(source.Pos{File: entry.Path}, "its extension is not in lower case").WithHint("end the name in .md"), "it is skipped")
			case entry.Dir || !isMarkdown:
			case primary && entry.Depth > 1:
				l.drop(source.Errorf(source.Pos{File: entry.Path}, "it is not directly in %s/", sub).WithHint("move it to agents/"), "it is skipped")
			default:
				l.readAgentFile(entry.Path, definition{name: name, layer: permission.AgentFile, primary: primary, optional: primary})
			}
		}
	}
}

// entries returns all that is below a directory of agents, or nothing if it cannot be listed whole.
func (l *loader) entries(dir string) []vfs.Entry {
	var entries []vfs.Entry
	err := vfs.Walk(l.place.FS, dir, true, func(entry vfs.Entry) error {
		entries = append(entries, entry)
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.drop(source.Unreadable(dir, err), "its agents are skipped")
		return nil
	}
	return entries
}

func (l *loader) readAgentFile(file string, d definition) {
	md, ok := l.readMarkdown(file, d.name)
	if !ok {
		return
	}
	d.node = document.Node{Kind: document.Map, Pos: source.Pos{File: file, Line: 1}, Items: md.Front.Items}
	d.body = &md.Body
	if l.policy.Lists {
		d.newer = hasNewerForm(d.node)
	} else if given := d.node.Get("name"); given.Kind == document.String {
		d.name = given.Text
	}
	l.define(d)
}

// readMarkdown returns what the profile makes of an agent's file, if anything.
func (l *loader) readMarkdown(file, name string) (document.Markdown, bool) {
	data, err := l.place.FS.ReadFile(file)
	if err != nil {
		l.drop(source.Unreadable(file, err), "agent "+name+" is dropped")
		return document.Markdown{}, false
	}
	md, fault := document.ParseMarkdown(file, data, l.policy.InlineMaps)
	if fault == nil && l.policy.KeepBrokenAgents {
		fault = md.BOMFault()
	}
	stripped := "agent " + name + " is loaded without its mode and rules"
	switch {
	case fault != nil && l.policy.KeepBrokenAgents && !md.Rewritten:
		l.drop(fault, stripped)
		return document.Markdown{Body: strings.TrimSpace(source.Text(data))}, true
	case fault != nil:
		l.drop(fault, "agent "+name+" is dropped")
		return md, false
	case md.ShapeFault() != nil:
		l.drop(md.ShapeFault(), stripped)
		md.Front = document.Node{}
	case md.Front.Kind == document.Missing && strings.HasPrefix(md.Body, "---"):
		l.drop(source.Errorf(source.Pos{File: file, Line: 1}, `line 1 is not "---"`).WithHint("start the file with exactly that"), stripped)
	}
	return md, true
}

// hasNewerForm reports whether frontmatter has a key of the newer form alone, or none of any other.
func hasNewerForm(front document.Node) bool {
	newer := func(n document.Node) bool {
		return slices.Contains([]string{"permissions", "request", "system", "disabled"}, n.Key)
	}
	unshared := func(n document.Node) bool {
		return !slices.Contains([]string{"description", "mode", "hidden", "model", "variant", "color", "steps"}, n.Key)
	}
	return slices.ContainsFunc(front.Items, newer) || !slices.ContainsFunc(front.Items, unshared)
}
