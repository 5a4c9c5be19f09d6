package config

import (
	"errors"
	"io/fs"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

type loader struct {
	place  layout.Place
	policy Policy
	config Config

	tools      table // top-level "tools" maps, when they are merged apart from the rules
	rules      table
	agents     map[string]agentDraft
	agentNames []string
	modes      []definition // those that wait until every file is read
	faults     []*source.Error
	filled     map[source.Pos]filledLine
}

func newLoader(place layout.Place, policy Policy) *loader {
	return &loader{place: place, policy: policy, agents: map[string]agentDraft{}}
}

// Load reads the config that an agent at place would read from its sources.
// The error joins a [*source.Error] for each fault that stops it.
func Load(place layout.Place, sources []layout.Source, policy Policy) (Config, error) {
	place.FS = vfs.Metered(place.FS)
	l := newLoader(place, policy)
	for _, s := range sources {
		switch {
		case s.Dir:
			l.readAgentFiles(s.Path)
		case s.Global:
			l.readFile(s.Path, permission.GlobalConfig)
		default:
			l.readFile(s.Path, permission.ProjectConfig)
		}
	}
	if text := place.Env["OPENCODE_CONFIG_CONTENT"]; text != "" {
		l.readText("$OPENCODE_CONFIG_CONTENT", text, permission.ProjectConfig)
	}
	l.readLegacy()
	l.config.Agents = l.finishAgents()
	l.config.Rules = l.combine(l.tools.byAction(), l.rules).flatten(policy)
	if policy.DropInvalid {
		l.forgive(0, "it is ignored")
	}
	faults := make([]error, len(l.faults))
	for i, fault := range l.faults {
		faults[i] = fault
	}
	return l.config, errors.Join(faults...)
}

func (l *loader) readFile(file string, layer permission.Layer) {
	switch data, err := l.place.FS.ReadFile(file); {
	case err == nil:
		l.readText(file, source.Text(data), layer)
	case !errors.Is(err, fs.ErrNotExist):
		l.reject(source.Unreadable(file, err).WithHint("mend or remove it"))
	}
}

func (l *loader) readText(file, text string, layer permission.Layer) {
	text, fault := l.substitute(file, text)
	if fault != nil {
		l.reject(fault)
		return
	}
	before := len(l.faults)
	if root, ok := l.parse(file, text); ok && l.expect(root, document.Map) {
		l.apply(root, layer)
	} else if l.policy.DropInvalid {
		l.forgive(before, "the whole file is ignored")
	}
}

// readLegacy reads the older variables, or notes the older sources that go unread.
func (l *loader) readLegacy() {
	const variable = "$OPENCODE_PERMISSION"
	text := l.place.Env[variable[1:]]
	if !l.place.Legacy {
		if file := l.place.GlobalDir() + "/config.json"; l.place.Exists(file) {
			l.dropUnread(file, "rename it to opencode.json")
		}
		if text != "" {
			l.dropUnread(variable, "use OPENCODE_CONFIG_CONTENT")
		}
		return
	}
	if l.place.Flag("OPENCODE_DISABLE_AUTOCOMPACT") {
		l.config.Compaction.Auto = new(false)
	}
	if l.place.Flag("OPENCODE_DISABLE_PRUNE") {
		l.config.Compaction.Prune = new(false)
	}
	if text == "" {
		return
	}
	before := len(l.faults)
	if root, ok := l.parse(variable, text); ok && l.expect(root, document.Map) {
		l.rules = l.combine(l.rules, l.permissionMap(root, permission.ProjectConfig))
	}
	l.forgive(before, "it is ignored")
}

func (l *loader) dropUnread(name, hint string) {
	l.drop(source.Errorf(source.Pos{File: name}, "this profile does not read it").WithHint(hint), "it is ignored")
}

func (l *loader) parse(file, text string) (document.Node, bool) {
	root, fault := document.JSON(file, text)
	if fault != nil {
		l.reject(fault)
	}
	return root, fault == nil
}
