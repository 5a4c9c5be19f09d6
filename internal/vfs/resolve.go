package vfs

import (
	"errors"
	"path"
	"strings"
	"syscall"
)

// local returns name relative to the mount, or ENOENT if it lies outside.
func (d *Dir) local(name string) (string, error) {
	rest, ok := strings.CutPrefix(path.Clean(name), d.mount)
	switch {
	case !ok || rest != "" && rest[0] != '/':
		return "", syscall.ENOENT
	case rest == "":
		return ".", nil
	case strings.Count(rest, "/") > MaxDepth:
		return "", errDepth
	}
	return rest[1:], nil
}

// Whether an operation on a link means its target or the link itself.
const (
	followLast = true
	keepLast   = false
)

// at runs op, a method of the root, on name. The root alone keeps op inside.
// It gives up on links early, though, and then they are resolved here.
func at[T any](d *Dir, name string, follow bool, op func(local string) (T, error)) (result T, err error) {
	local, err := d.local(name)
	if err != nil {
		return result, err
	}
	if result, err = op(local); !gaveUp(err) {
		return result, err
	}
	if local, err = d.resolve(local, follow); err != nil {
		return result, err
	}
	return op(local)
}

// do is at for an operation that returns nothing and does not follow a last link.
func (d *Dir) do(name string, op func(local string) error) error {
	_, err := at(d, name, keepLast, func(local string) (struct{}, error) { return struct{}{}, op(local) })
	return err
}

// gaveUp reports whether err may be the root's refusal to follow a link: past
// its eighth, or out of the root, which is the one error that has no number.
func gaveUp(err error) bool {
	errno, ok := errors.AsType[syscall.Errno](err)
	return err != nil && (!ok || errno == syscall.ELOOP || errno == syscall.ENAMETOOLONG)
}

// resolve returns local without links. Its last element need not exist.
func (d *Dir) resolve(local string, follow bool) (string, error) {
	done, todo := ".", local
	for links := 0; todo != ""; {
		var elem string
		elem, todo, _ = strings.Cut(todo, "/")
		next := join(done, elem)
		if next == ".." {
			return "", syscall.ENOENT
		}
		if strings.Count(next, "/") >= MaxDepth {
			return "", errDepth
		}
		if elem == ".." || todo == "" && !follow {
			done = next
			continue
		}
		target, err := d.root.Readlink(next)
		if errors.Is(err, syscall.EINVAL) || todo == "" && errors.Is(err, syscall.ENOENT) {
			done = next
			continue
		}
		if err != nil {
			return "", err
		}
		if links++; links > MaxLinks {
			return "", ErrLoop
		}
		if path.IsAbs(target) { // only another program makes these
			if target, err = d.local(target); err != nil {
				return "", err
			}
			done = "."
		}
		todo = strings.TrimSuffix(target+"/"+todo, "/")
	}
	return done, nil
}

// join is [path.Join] for a clean directory and one element.
func join(dir, elem string) string {
	switch {
	case elem == "" || elem == "." || elem == ".." || dir == "/":
		return path.Join(dir, elem)
	case dir == "." || dir == "":
		return elem
	}
	return dir + "/" + elem
}

// locate returns where the entry called name really is, relative to the mount.
func (d *Dir) locate(name string, follow bool) (string, error) {
	local, err := d.local(name)
	if err != nil {
		return "", err
	}
	return d.resolve(local, follow)
}
