package skills

import (
	"slices"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/source"
)

// A root is a directory that is scanned for skills.
type root struct {
	path    string
	dotDirs bool       // hidden directories are scanned too
	namedAt source.Pos // set for a root that the config names
}

// roots returns the roots, weakest first.
func roots(place layout.Place, dirs []layout.ConfigDir, paths []config.Value, search layout.Search) []root {
	var external, own []root
	homeAndProject := append([]string{place.Home}, place.ProjectDirs(search)...)
	if search == layout.Ancestors {
		for _, tool := range otherTools(place) {
			for _, dir := range homeAndProject {
				external = append(external, root{path: dir + tool, dotDirs: true})
			}
		}
	} else {
		for _, dir := range homeAndProject {
			for _, tool := range otherTools(place) {
				external = append(external, root{path: dir + tool, dotDirs: true})
			}
		}
	}
	for _, dir := range dirs {
		own = append(own, root{path: dir.Path + "/skill"}, root{path: dir.Path + "/skills"})
	}
	all := slices.Concat(external, own)
	if search == layout.Repository {
		all = homeFirst(place, all)
	}
	for _, p := range paths {
		all = append(all, root{path: layout.Abs(place.Dir, place.ExpandHome(p.Text)), namedAt: p.Pos})
	}
	return all
}

// otherTools returns the skill directories that are shared with other agents.
func otherTools(place layout.Place) []string {
	switch {
	case place.Flag("OPENCODE_DISABLE_EXTERNAL_SKILLS"):
		return nil
	case place.Flag("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"), place.Flag("OPENCODE_DISABLE_CLAUDE_CODE"):
		return []string{"/.agents/skills"}
	}
	return []string{"/.claude/skills", "/.agents/skills"}
}

// homeFirst puts every root of the home before every root of the project.
func homeFirst(place layout.Place, all []root) []root {
	var home, project []root
	for _, r := range all {
		if layout.Within(place.Project(), r.path) {
			project = append(project, r)
		} else {
			home = append(home, r)
		}
	}
	return append(home, project...)
}
