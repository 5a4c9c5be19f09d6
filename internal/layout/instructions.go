package layout

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillsim/skillsim/internal/vfs"
)

// InstructionFiles returns the files that join the system prompt, in order.
// named are the paths and globs that the config adds.
func (p Place) InstructionFiles(named []string) []string {
	global := []string{cmp.Or(p.extraDir(), p.GlobalDir()) + "/AGENTS.md"}
	if p.Legacy && !p.claudeOff("PROMPT") {
		global = append(global, p.Home+"/.claude/CLAUDE.md")
	}
	var found []string
	if i := slices.IndexFunc(global, p.Exists); i >= 0 {
		found = append(found, global[i])
	}
	found = append(found, p.firstKind(p.InstructionNames())...)
	for _, pattern := range named {
		found = append(found, p.matches(p.ExpandHome(pattern))...)
	}
	return Unique(found)
}

// InstructionNames returns what a directory's instructions may be called, the preferred name first.
func (p Place) InstructionNames() []string {
	switch {
	case !p.Legacy:
		return []string{"AGENTS.md"}
	case p.claudeOff("PROMPT"):
		return []string{"AGENTS.md", "CONTEXT.md"}
	}
	return []string{"AGENTS.md", "CLAUDE.md", "CONTEXT.md"}
}

// firstKind returns the project's files with the first of the names that any has.
func (p Place) firstKind(names []string) []string {
	for _, name := range names {
		var found []string
		for _, dir := range p.projectDirs() {
			if p.Exists(dir + "/" + name) {
				found = append(found, dir+"/"+name)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// matches returns the files that one entry of the config stands for.
func (p Place) matches(pattern string) []string {
	var bases []string
	switch {
	case path.IsAbs(pattern) && p.Search == HomeLast: // which takes the directory literally
		return p.glob(path.Dir(pattern), path.Base(pattern))
	case path.IsAbs(pattern):
		return p.glob("/", pattern[1:])
	case p.projectOff():
		bases = []string{p.GlobalDir()}
	case p.Search == HomeLast:
		bases = p.upTo(p.Repo)
	default:
		bases = p.upTo(p.Project())
	}
	var found []string
	for _, base := range bases {
		found = append(found, p.glob(base, pattern)...)
	}
	return found
}

func (p Place) glob(dir, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[{") {
		return []string{path.Join(dir, pattern)}
	}
	fixed, pattern := doublestar.SplitPattern(pattern)
	deep, depth := strings.Contains(pattern, "**"), strings.Count(pattern, "/")+1
	var found []string
	// Instructions are optional, so a directory that cannot be read matches nothing.
	_ = vfs.Walk(p.FS, path.Join(dir, fixed), false, func(entry vfs.Entry) error {
		if !entry.Dir && doublestar.MatchUnvalidated(pattern, entry.Rel) {
			found = append(found, entry.Path)
		}
		if entry.Dir && !deep && entry.Depth == depth {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
