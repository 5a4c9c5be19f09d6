package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// nowhere is what a link to the outside points at instead, below the mount.
// Its parent is missing too, so writing through the link creates nothing.
const nowhere = ".outside-the-world/nothing"

// A Dir is a real directory seen at another path, its mount. A path or link
// that leaves the mount leads to nothing. A ".." in a name is taken as text,
// before links are followed.
//
// It is safe for concurrent use.
type Dir struct {
	root    disk
	mount   string
	written atomic.Int64
	made    atomic.Int64
}

// OpenDir returns hostDir as seen at mount, an absolute path other than "/".
// Other programs may change its files.
func OpenDir(hostDir, mount string) (*Dir, error) {
	mount = path.Clean(mount)
	if !path.IsAbs(mount) || mount == "/" {
		return nil, fmt.Errorf("mount %q is not an absolute path below /", mount)
	}
	root, err := os.OpenRoot(hostDir)
	if err != nil {
		return nil, err
	}
	return &Dir{root: sharedDisk{root}, mount: mount}, nil
}

// OwnDir is a much faster [OpenDir] for a new, empty directory that nothing else
// will write to. Closing it removes its files.
func OwnDir(hostDir, mount string) (*Dir, error) {
	fd, err := syscall.Open(hostDir, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: hostDir, Err: err}
	}
	return &Dir{root: &ownedDisk{fd: fd, root: node{kind: fs.ModeDir}}, mount: mount}, nil
}

// Close releases the directory.
func (d *Dir) Close() error { return d.root.Close() }

// Stat describes what name leads to.
func (d *Dir) Stat(name string) (fs.FileInfo, error) {
	info, err := at(d, name, followLast, d.root.Stat)
	return info, pathError("stat", name, err)
}

// Lstat describes name itself, even if it is a link.
func (d *Dir) Lstat(name string) (fs.FileInfo, error) {
	info, err := at(d, name, keepLast, d.root.Lstat)
	return info, pathError("lstat", name, err)
}

// ReadDir returns the entries of a directory, sorted by name.
func (d *Dir) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := at(d, name, followLast, d.root.ReadDir)
	return entries, pathError("open", name, err)
}

// ReadFile returns the content of a regular file.
func (d *Dir) ReadFile(name string) ([]byte, error) {
	f, err := d.open(name, openFile)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	data, err := readFile(f)
	return data, pathError("read", name, err)
}

// RealPath returns name, which must exist, with every link resolved.
func (d *Dir) RealPath(name string) (string, error) {
	local, err := d.locate(name, followLast)
	if err == nil {
		_, err = d.root.Lstat(local)
	}
	if err != nil {
		return "", pathError("resolve", name, err)
	}
	return path.Join(d.mount, local), nil
}

// OpenFile opens a regular file with the flags of [os.OpenFile].
func (d *Dir) OpenFile(name string, flag int) (io.ReadWriteCloser, error) {
	f, err := d.open(name, flag)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return newFile(f, name, flag, d)
}

// WriteFile creates or replaces a file in a directory that exists.
func (d *Dir) WriteFile(name string, data []byte) error {
	if err := d.reserve(0, len(data)); err != nil {
		return pathError("write", name, err)
	}
	f, err := d.open(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return pathError("open", name, err)
	}
	_, err = f.Write(data)
	return pathError("write", name, errors.Join(err, f.Close()))
}

// MkdirAll makes a directory and its missing parents. Like mkdir -p, it does
// not make the target of a dangling link.
func (d *Dir) MkdirAll(name string) error {
	if _, err := d.local(name); err != nil {
		return pathError("mkdir", name, err)
	}
	mkdir := func(local string) error {
		return d.create(func() error { return d.root.Mkdir(local, 0o755) })
	}
	err := d.do(name, mkdir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = d.MkdirAll(path.Dir(path.Clean(name))); err == nil {
			err = d.do(name, mkdir)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		var info fs.FileInfo
		if info, err = d.Stat(name); err == nil && !info.IsDir() {
			err = syscall.ENOTDIR
		}
	}
	return pathError("mkdir", name, err)
}

// Symlink makes name a link to target, which is absolute or relative to the
// directory that really holds the link. The stored link is relative, so it
// holds wherever the directory is mounted; for a target outside, it dangles.
func (d *Dir) Symlink(target, name string) error {
	local, err := d.locate(name, keepLast)
	if err != nil {
		return pathError("symlink", name, err)
	}
	parent := path.Dir(local)
	if !path.IsAbs(target) {
		target = path.Join(d.mount, parent, target)
	}
	if target, err = d.local(target); err != nil {
		target = nowhere
	}
	if target, err = filepath.Rel(parent, target); err == nil {
		err = d.create(func() error { return d.root.Symlink(target, local) })
	}
	return pathError("symlink", name, err)
}

// Rename moves a file, directory or link.
func (d *Dir) Rename(from, to string) error {
	source, err := d.locate(from, keepLast)
	if err != nil {
		return pathError("rename", from, err)
	}
	dest, err := d.locate(to, keepLast)
	if err != nil {
		return pathError("rename", to, err)
	}
	return pathError("rename", from, d.root.Rename(source, dest))
}

// RemoveAll removes name and what it holds, following no link at or below it.
// A missing name is no error, unless it is spelled outside the mount.
func (d *Dir) RemoveAll(name string) error {
	if _, err := d.local(name); err != nil {
		return pathError("remove", name, err)
	}
	if err := d.do(name, d.root.RemoveAll); !errors.Is(err, fs.ErrNotExist) {
		return pathError("remove", name, err)
	}
	return nil
}

// open opens name, and counts it if that creates it.
func (d *Dir) open(name string, flag int) (handle, error) {
	flag |= syscall.O_NONBLOCK
	return at(d, name, followLast, func(local string) (f handle, err error) {
		if flag&os.O_CREATE != 0 {
			err = d.create(func() error {
				f, err = d.root.Open(local, flag|os.O_EXCL)
				return err
			})
			if !errors.Is(err, fs.ErrExist) {
				return f, err
			}
		}
		return d.root.Open(local, flag)
	})
}

// create runs op, which makes one entry, if the limit allows another.
func (d *Dir) create(op func() error) error {
	if d.made.Load() >= MaxFiles {
		return errFiles
	}
	err := op()
	if err == nil {
		d.made.Add(1)
	}
	return err
}

// reserve accounts for n bytes that are about to be written at offset.
func (d *Dir) reserve(offset int64, n int) error {
	if offset+int64(n) > MaxFileSize {
		return errFileSize
	}
	if d.written.Add(int64(n)) > MaxWritten {
		return errWritten
	}
	return nil
}
