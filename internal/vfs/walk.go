package vfs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
)

// An Entry is a file, directory or link met by [Walk].
type Entry struct {
	Path  string // the root as it was given, joined with Rel
	Rel   string // below the root, with links as they are spelled
	Name  string
	Depth int // 1 for the root's children
	Dir   bool
	Link  bool
	Err   error // a dangling link, ErrLoop, or why a directory cannot be listed
}

// Walk visits everything below root, depth first and sorted by name.
//
// With follow, a link stands for its target and Dir describes the target; a
// directory that the walk is already inside has Err set to [ErrLoop] and is not
// entered. Without it, links below the root are neither followed nor checked.
// A directory that cannot be listed is visited a second time, with Err set.
//
// visit may return [fs.SkipDir] to stay out of the entry, or [fs.SkipAll].
// Past [MaxWalk], [MaxRepeats] or [MaxDepth] the walk ends with [ErrLimit].
func Walk(fsys FS, root string, follow bool, visit func(Entry) error) error {
	entries, err := fsys.ReadDir(root)
	if err != nil || len(entries) == 0 {
		return err
	}
	resolved, err := fsys.RealPath(root)
	if err != nil {
		return err
	}
	w := walker{fsys: fsys, root: root, follow: follow, visit: visit, listed: map[string][]child{}}
	err = w.walk(Entry{Path: path.Clean(root)}, resolved, w.describe(resolved, entries))
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

type walker struct {
	fsys   FS
	root   string
	follow bool
	visit  func(Entry) error

	inside  []string           // the real paths of the directories being walked
	listed  map[string][]child // by real path: many links to one directory cost one listing
	visited int
	repeats int
}

// A child is what holds of a directory's entry however the directory is reached.
type child struct {
	name, resolved string
	dir, link      bool
	err            error
}

func (w *walker) walk(parent Entry, resolved string, children []child) error {
	w.inside = append(w.inside, resolved)
	defer func() { w.inside = w.inside[:len(w.inside)-1] }()
	for _, c := range children {
		if err := w.step(parent, c); err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// step visits c and what it holds.
func (w *walker) step(parent Entry, c child) error {
	if w.visited++; w.visited > MaxWalk {
		return pathError("walk", w.root, errWalk)
	}
	if parent.Depth >= MaxDepth {
		return pathError("walk", w.root, errDepth)
	}
	e := Entry{
		Path: join(parent.Path, c.name), Rel: join(parent.Rel, c.name), Name: c.name,
		Depth: parent.Depth + 1, Dir: c.dir, Link: c.link,
	}
	if c.dir && slices.Contains(w.inside, c.resolved) {
		c.err = ErrLoop
	}
	e.Err = pathError("follow", e.Path, c.err)
	if err := w.visit(e); err != nil || !e.Dir || e.Err != nil {
		return err
	}
	children, ok := w.listed[c.resolved]
	if !ok {
		entries, err := w.fsys.ReadDir(c.resolved)
		if err != nil {
			e.Err = pathError("open", e.Path, err)
			return w.visit(e)
		}
		children = w.describe(c.resolved, entries)
		w.listed[c.resolved] = children
	} else if w.repeats += len(children); w.repeats > MaxRepeats {
		return pathError("walk", w.root, ErrRepeats)
	}
	return w.walk(e, c.resolved, children)
}

// describe follows the links among the entries of dir, a real path.
func (w *walker) describe(dir string, entries []fs.DirEntry) []child {
	children := make([]child, len(entries))
	for i, e := range entries {
		c := child{name: e.Name(), resolved: join(dir, e.Name()), dir: e.IsDir(), link: e.Type() == fs.ModeSymlink}
		if c.link && w.follow {
			var info fs.FileInfo
			if info, c.err = w.fsys.Stat(c.resolved); c.err == nil && info.IsDir() {
				c.dir = true
				c.resolved, c.err = w.fsys.RealPath(c.resolved)
			}
		}
		children[i] = c
	}
	return children
}
