package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// An ownedDisk is a directory that nothing else writes to, so it can remember
// the name and kind of all that it has made there. A look-up then needs no
// system call and anything else needs one, where [os.Root] needs two for every
// element of the path. It hands the kernel only paths that hold no link.
type ownedDisk struct {
	mu   sync.Mutex
	fd   int
	root node
	// spoilt says that something marked has changed, so the disk cannot be rewound.
	spoilt bool
}

type node struct {
	kind     fs.FileMode // ModeDir, ModeSymlink or 0
	marked   bool
	target   string
	children map[string]*node
}

// find returns the entry called name, or nil if only its directory exists.
func (d *ownedDisk) find(name string) (parent, entry *node, err error) {
	if entry = &d.root; name == "." {
		return nil, entry, nil
	}
	for elem := range strings.SplitSeq(name, "/") {
		switch {
		case entry == nil:
			return nil, nil, unix.ENOENT
		case entry.kind == fs.ModeSymlink:
			return nil, nil, unix.ELOOP
		case entry.kind != fs.ModeDir:
			return nil, nil, unix.ENOTDIR
		}
		parent, entry = entry, entry.children[elem]
	}
	return parent, entry, nil
}

// existing is find for an entry that must exist, and with follow must be no link.
func (d *ownedDisk) existing(name string, follow bool) (*node, error) {
	_, entry, err := d.find(name)
	switch {
	case err != nil:
		return nil, err
	case entry == nil:
		return nil, unix.ENOENT
	case follow && entry.kind == fs.ModeSymlink:
		return nil, unix.ELOOP
	}
	return entry, nil
}

func (n *node) adopt(name string, child *node) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[path.Base(name)] = child
}

func (d *ownedDisk) Stat(name string) (fs.FileInfo, error)  { return d.stat(name, followLast) }
func (d *ownedDisk) Lstat(name string) (fs.FileInfo, error) { return d.stat(name, keepLast) }

func (d *ownedDisk) stat(name string, follow bool) (fs.FileInfo, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry, err := d.existing(name, follow)
	if err != nil {
		return nil, err
	}
	return &ownedEntry{d, path.Dir(name), path.Base(name), entry.kind}, nil
}

func (d *ownedDisk) Readlink(name string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry, err := d.existing(name, keepLast)
	if err != nil {
		return "", err
	}
	if entry.kind != fs.ModeSymlink {
		return "", unix.EINVAL
	}
	return entry.target, nil
}

func (d *ownedDisk) ReadDir(name string) ([]fs.DirEntry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	dir, err := d.existing(name, followLast)
	if err != nil {
		return nil, err
	}
	if dir.kind != fs.ModeDir {
		return nil, unix.ENOTDIR
	}
	entries := make([]fs.DirEntry, 0, len(dir.children))
	for base, child := range dir.children {
		entries = append(entries, &ownedEntry{d, name, base, child.kind})
	}
	slices.SortFunc(entries, byName)
	return entries, nil
}

func (d *ownedDisk) Open(name string, flag int) (handle, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	parent, entry, err := d.find(name)
	switch {
	case err != nil:
		return nil, err
	case entry == nil && flag&os.O_CREATE == 0:
		return nil, unix.ENOENT
	case entry == nil:
		flag |= os.O_EXCL // a file system that ignores case may know it by another name
	case entry.kind == fs.ModeSymlink:
		return nil, unix.ELOOP
	}
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) != 0 {
		d.touch(entry)
	}
	fd, err := unix.Openat(d.fd, name, flag|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o644)
	if err != nil {
		return nil, err
	}
	if entry == nil {
		entry = &node{}
		parent.adopt(name, entry)
	}
	return &descriptor{fd, entry.kind}, nil
}

func (d *ownedDisk) Mkdir(name string, perm fs.FileMode) error {
	return d.create(name, &node{kind: fs.ModeDir}, func() error { return unix.Mkdirat(d.fd, name, uint32(perm)) })
}

func (d *ownedDisk) Symlink(target, name string) error {
	return d.create(name, &node{kind: fs.ModeSymlink, target: target}, func() error { return unix.Symlinkat(target, d.fd, name) })
}

func (d *ownedDisk) create(name string, made *node, call func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	parent, entry, err := d.find(name)
	if entry != nil {
		return unix.EEXIST
	}
	if err == nil {
		err = call()
	}
	if err == nil {
		parent.adopt(name, made)
	}
	return err
}

func (d *ownedDisk) Rename(from, to string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	moved, err := d.existing(from, keepLast)
	if err != nil {
		return err
	}
	newParent, replaced, err := d.find(to)
	switch {
	case err != nil:
		return err
	case replaced != nil && replaced.kind == fs.ModeDir: // as package os has it
		return unix.EEXIST
	case replaced == nil && unix.Fstatat(d.fd, to, new(unix.Stat_t), unix.AT_SYMLINK_NOFOLLOW) == nil:
		return unix.EEXIST // under a name that differs in case, which the record would keep
	}
	d.touch(moved)
	d.touch(replaced)
	if err := unix.Renameat(d.fd, from, d.fd, to); err != nil {
		return err
	}
	oldParent, _, _ := d.find(from)
	delete(oldParent.children, path.Base(from))
	newParent.adopt(to, moved)
	return nil
}

func (d *ownedDisk) RemoveAll(name string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	parent, entry, err := d.find(name)
	switch {
	case errors.Is(err, unix.ENOENT), err == nil && entry == nil:
		return nil
	case err != nil:
		return err
	case parent == nil:
		return unix.EINVAL
	}
	return d.remove(parent, name)
}

func (d *ownedDisk) remove(parent *node, name string) error {
	base, flags := path.Base(name), 0
	entry := parent.children[base]
	if d.touch(entry); entry.kind == fs.ModeDir {
		flags = unix.AT_REMOVEDIR
		for child := range entry.children {
			if err := d.remove(entry, name+"/"+child); err != nil {
				return err
			}
		}
	}
	err := unix.Unlinkat(d.fd, name, flags)
	if err == nil {
		delete(parent.children, base)
	}
	return err
}

// Close removes what it can; the directory's own removal finds anything left.
func (d *ownedDisk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for name := range d.root.children {
		_ = d.remove(&d.root, name)
	}
	fd := d.fd
	d.fd = -1 // so that a late call cannot reach what the number comes to mean
	return unix.Close(fd)
}

// An ownedEntry is both an [fs.DirEntry] and an [fs.FileInfo].
type ownedEntry struct {
	disk      *ownedDisk
	dir, name string
	kind      fs.FileMode
}

func (e *ownedEntry) Name() string               { return e.name }
func (e *ownedEntry) IsDir() bool                { return e.kind == fs.ModeDir }
func (e *ownedEntry) Type() fs.FileMode          { return e.kind }
func (e *ownedEntry) Mode() fs.FileMode          { return e.kind }
func (e *ownedEntry) Info() (fs.FileInfo, error) { return e, nil }
func (e *ownedEntry) ModTime() time.Time         { return time.Time{} }
func (e *ownedEntry) Sys() any                   { return nil }

// Size is rarely wanted, so it alone is asked of the kernel.
func (e *ownedEntry) Size() int64 {
	e.disk.mu.Lock()
	defer e.disk.mu.Unlock()
	name := path.Join(e.dir, e.name)
	var stat unix.Stat_t
	if _, err := e.disk.existing(name, keepLast); err != nil || unix.Fstatat(e.disk.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return 0
	}
	return stat.Size
}
