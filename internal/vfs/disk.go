package vfs

import (
	"io/fs"
	"os"
)

// A disk is what a [Dir] works through. Its names are clean and relative, and it
// never leaves its directory. It may give up on any link, with ELOOP.
type disk interface {
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Mkdir(name string, perm fs.FileMode) error
	Symlink(target, name string) error
	Rename(from, to string) error
	RemoveAll(name string) error
	Close() error
}

// A sharedDisk remembers nothing, so other programs may change its files.
type sharedDisk struct{ *os.Root }

func (d sharedDisk) ReadDir(name string) ([]fs.DirEntry, error) {
	f, err := d.OpenFile(name, openDir, 0)
	if err != nil {
		return nil, err
	}
	return readDir(f)
}
