package config

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/secret"
	"github.com/skillsim/skillsim/internal/source"
)

type loader struct {
	place  layout.Place
	policy Policy
	config Config

	tools  table // top-level "tools" maps, when they are merged apart from the rules
	rules  table
	agents []*agentDraft
	byName map[string]*agentDraft
	faults []error
	filled map[source.Pos][]filling
}

// Load reads the config that an agent at place would read; dirs are its config
// directories. The error joins a [*source.Error] for each fault that stops it.
func Load(place layout.Place, dirs []layout.ConfigDir, policy Policy) (Config, error) {
	l := loader{place: place, policy: policy, byName: map[string]*agentDraft{}}
	hasGlobal := len(dirs) > 0 && dirs[0].Path == place.GlobalDir()
	if hasGlobal {
		l.readFile(place.GlobalDir()+"/config.json", permission.GlobalConfig)
		l.readPair(place.GlobalDir(), permission.GlobalConfig)
	}
	if file := place.Env["OPENCODE_CONFIG"]; file != "" {
		l.readFile(layout.Abs(place.Dir, file), permission.GlobalConfig)
	}
	// Whatever is global and stands first is weaker than the project's own files.
	rest := dirs
	for len(rest) > 0 && rest[0].Global && policy.Search == layout.Repository {
		l.readDir(rest[0])
		rest = rest[1:]
	}
	for _, dir := range place.ProjectDirs(policy.Search) {
		l.readPair(dir, permission.ProjectConfig)
	}
	for _, dir := range rest {
		l.readDir(dir)
	}
	l.readEnvironment()

	l.config.Rules = l.combine(l.tools, l.rules).flatten(policy)
	for _, draft := range l.agents {
		l.config.Agents = append(l.config.Agents, draft.finish(policy))
	}
	return l.config, errors.Join(l.faults...)
}

func (l *loader) readDir(dir layout.ConfigDir) {
	switch {
	case dir.Path == l.place.GlobalDir(): // its JSON files were read first
	case dir.Global:
		l.readPair(dir.Path, permission.GlobalConfig)
	default:
		l.readPair(dir.Path, permission.ProjectConfig)
	}
	l.readAgentFiles(dir.Path + "/agent")
	l.readAgentFiles(dir.Path + "/agents")
}

func (l *loader) readPair(dir string, layer permission.Layer) {
	l.readFile(dir+"/opencode.json", layer)
	l.readFile(dir+"/opencode.jsonc", layer)
}

func (l *loader) readFile(file string, layer permission.Layer) {
	data, err := l.place.FS.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil {
		l.faults = append(l.faults, source.Unreadable(file, err))
		return
	}
	text, fault := l.substitute(file, source.Text(data))
	if fault != nil {
		l.reject(fault)
		return
	}
	if root, ok := l.parse(file, text); ok && l.expect(root, document.Map) {
		l.apply(root, layer)
	}
}

func (l *loader) readEnvironment() {
	const name = "OPENCODE_PERMISSION"
	if text := l.place.Env[name]; text != "" && !l.policy.Lists {
		if root, ok := l.parse("$"+name, text); ok {
			l.rules = l.combine(l.rules, l.permissionMap(root, permission.ProjectConfig))
		}
	}
}

func (l *loader) parse(file, text string) (document.Node, bool) {
	root, fault := document.JSON(file, text)
	if fault != nil {
		l.reject(fault)
	}
	return root, fault == nil
}

// reject records an invalid part: dropped or fatal, as the policy says.
func (l *loader) reject(fault *source.Error) {
	fault.Message, fault.Hint = secret.Hide(l.conceal(fault.Pos, fault.Message)), l.conceal(fault.Pos, fault.Hint)
	if l.policy.DropInvalid {
		l.drop(fault, "it is ignored")
		return
	}
	l.faults = append(l.faults, fault)
}

func (l *loader) drop(fault *source.Error, outcome string) {
	fault.Message += ", so " + outcome
	l.config.Problems = append(l.config.Problems, fault)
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
	l.reject(source.Errorf(n.Pos, "%s is %s", subject, n.Kind).WithHint("make it " + strings.Join(names, " or ")))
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
			values = append(values, Value{item.Text, item.Pos})
		}
	}
	return values
}
