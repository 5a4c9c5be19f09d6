package search

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

// A pattern is one line of an ignore file, or a glob, which is read the same way.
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
	if strings.HasSuffix(line, "/**") {
		line += "/*" // what is inside, not the directory itself
	}
	p.glob = strings.TrimPrefix(line, "/")
	return p
}

func (p pattern) matches(rel string, isDir bool) bool {
	return (isDir || !p.dirOnly) && doublestar.MatchUnvalidated(p.glob, rel)
}

// ignoreFiles reads each directory's ignore files once.
type ignoreFiles struct {
	fsys  vfs.FS
	byDir map[string]*directory
	err   error // about the first line that is past a limit
}

type directory struct {
	prefix       string // its path, with a closing slash
	parent       *directory
	own, git     []pattern // from ripgrep's files, and from git's
	root, inRepo bool
}

// decide returns the last matching line of the nearest file that has one.
// Ripgrep's own files come before git's, which count only within their repository.
func (f *ignoreFiles) decide(entry vfs.Entry) (line pattern, found bool) {
	lastMatch := func(d *directory, lines []pattern) bool {
		for _, line = range slices.Backward(lines) {
			if line.matches(entry.Path[len(d.prefix):], entry.Dir) {
				return true
			}
		}
		return false
	}
	nearest := f.directory(path.Dir(entry.Path))
	for d := nearest; d != nil && !found; d = d.parent {
		found = lastMatch(d, d.own)
	}
	for d, within := nearest, nearest.inRepo; within && !found; d, within = d.parent, !d.root {
		found = lastMatch(d, d.git)
	}
	return line, found
}

func (f *ignoreFiles) directory(dir string) *directory {
	if d := f.byDir[dir]; d != nil {
		return d
	}
	d := &directory{prefix: strings.TrimSuffix(dir, "/") + "/"}
	if dir != "/" {
		d.parent = f.directory(path.Dir(dir))
	}
	_, err := f.fsys.Lstat(d.prefix + ".git")
	d.root = err == nil
	d.inRepo = d.root || d.parent != nil && d.parent.inRepo
	d.own = f.read(d.prefix+".ignore", d.prefix+".rgignore")
	d.git = f.read(d.prefix+".git/info/exclude", d.prefix+".gitignore")
	f.byDir[dir] = d
	return d
}

func (f *ignoreFiles) read(files ...string) []pattern {
	var patterns []pattern
	for _, file := range files {
		data, _ := f.fsys.ReadFile(file) // most directories have none
		pos := source.Pos{File: file}
		for line := range strings.Lines(source.Text(data)) {
			pos.Line++
			if line = strings.TrimRight(line, " \n"); line == "" || line[0] == '#' {
				continue
			}
			if err := CheckGlob(line); err != nil {
				f.err = cmp.Or[error](f.err, source.Errorf(pos, "%v", err))
				return nil
			}
			patterns = append(patterns, parsePattern(line))
		}
	}
	return patterns
}
