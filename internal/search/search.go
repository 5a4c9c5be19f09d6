// Package search lists files as ripgrep does, which is what agents' glob and
// grep tools run: by glob, without following links, and minding .gitignore.
package search

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

// Files returns the sorted files beneath root that match glob, or all of them
// if it is empty. What the glob matches is listed even if git ignores it.
func Files(ctx context.Context, place layout.Place, root, glob string) ([]string, error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, fmt.Errorf("%q is not a valid glob", glob)
	}
	info, err := place.FS.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	wanted := parsePattern(glob)
	ignores := ignoreFiles{fsys: place.FS, repo: place.RepoOf(root), byDir: map[string][]pattern{}}
	var files []string
	err = vfs.Walk(place.FS, root, false, func(entry vfs.Entry) error {
		matched := glob != "" && wanted.matches(entry.Rel, entry.Dir)
		var keep bool
		switch {
		case entry.Link || entry.Name == ".git":
		case matched:
			keep = !wanted.negated
		case entry.Dir || glob == "" || wanted.negated:
			keep = !ignores.ignore(entry)
		}
		switch {
		case entry.Dir && !keep:
			return fs.SkipDir
		case keep && !entry.Dir:
			files = append(files, entry.Path)
		}
		return ctx.Err()
	})
	slices.Sort(files)
	return files, err
}

// A pattern is one line of a .gitignore file, or a glob, which is read the same way.
type pattern struct {
	glob             string
	negated, dirOnly bool
}

func parsePattern(line string) pattern {
	var p pattern
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	p.glob = strings.TrimPrefix(line, "/")
	return p
}

func (p pattern) matches(rel string, isDir bool) bool {
	return (isDir || !p.dirOnly) && doublestar.MatchUnvalidated(p.glob, rel)
}

type ignoreFiles struct {
	fsys  vfs.FS
	repo  string // empty outside a repository, where nothing is ignored
	byDir map[string][]pattern
}

// ignore reports whether git ignores the entry: the nearest file's last matching line decides.
func (f *ignoreFiles) ignore(entry vfs.Entry) bool {
	for dir := path.Dir(entry.Path); f.repo != "" && layout.Within(f.repo, dir); dir = path.Dir(dir) {
		for _, p := range slices.Backward(f.patterns(dir)) {
			if p.matches(entry.Path[len(dir)+1:], entry.Dir) {
				return !p.negated
			}
		}
	}
	return false
}

func (f *ignoreFiles) patterns(dir string) []pattern {
	patterns, read := f.byDir[dir]
	if !read {
		data, _ := f.fsys.ReadFile(dir + "/.gitignore") // most directories have none
		for line := range strings.Lines(source.Text(data)) {
			if line = strings.TrimRight(line, " \n"); line != "" && line[0] != '#' {
				patterns = append(patterns, parsePattern(line))
			}
		}
		f.byDir[dir] = patterns
	}
	return patterns
}
