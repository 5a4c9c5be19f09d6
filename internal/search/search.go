// Package search finds files and lines as ripgrep does, which is what agents'
// glob and grep tools run: without following links, and minding ignore files.
package search

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillsim/skillsim/internal/vfs"
)

// MaxMatches is how many files or lines a tool reports.
const MaxMatches = 100

// Unpredictable stands in for a full list from ripgrep itself, whose threads race to fill it.
const Unpredictable = "(unpredictable: 100 matches or more, and any 100 of them may be shown)"

// Hidden says when a name that starts with a dot is searched.
type Hidden string

// The choices for hidden names.
const (
	Always    Hidden = "always"
	IfMatched Hidden = "if-matched" // by the glob
	Never     Hidden = "never"
)

// A Query selects files.
type Query struct {
	Root   string
	Glob   string // empty for all files. What it matches is listed even if it is ignored
	Hidden Hidden
}

// Files returns the sorted files that q selects. A root that is a file is the only one.
func (q Query) Files(ctx context.Context, fsys vfs.FS) ([]string, error) {
	if err := CheckGlob(q.Glob); err != nil {
		return nil, err
	}
	info, err := fsys.Stat(q.Root)
	switch {
	case err != nil || !doublestar.ValidatePattern(q.Glob):
		return nil, err
	case !info.IsDir():
		return []string{q.Root}, nil
	}
	glob, ignores := parsePattern(q.Glob), ignoreFiles{fsys: fsys, byDir: map[string]*directory{}}
	keep := func(entry vfs.Entry) bool {
		hidden := strings.HasPrefix(entry.Name, ".")
		switch {
		case entry.Link || entry.Name == ".git" && entry.Dir || hidden && q.Hidden == Never:
			return false
		case q.Glob != "" && glob.matches(entry.Rel, entry.Dir):
			return !glob.negated
		case q.Glob != "" && !glob.negated && !entry.Dir:
			return false
		}
		if line, found := ignores.decide(entry); found {
			return line.negated
		}
		return !hidden || q.Hidden == Always
	}
	var files []string
	err = vfs.Walk(fsys, q.Root, false, func(entry vfs.Entry) error {
		switch kept := keep(entry); {
		case entry.Dir && !kept:
			return fs.SkipDir
		case kept && !entry.Dir:
			files = append(files, entry.Path)
		}
		return cmp.Or(ignores.err, ctx.Err())
	})
	slices.Sort(files)
	return files, err
}
