package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/skillsim/skillsim/internal/vfs"
)

func touch(p *process, operands []string) {
	for _, name := range operands {
		// Files have no times, so there is nothing to do for one that exists.
		if _, err := p.info(p.abs(name), true); err != nil && !p.has("c") {
			p.failed(name, p.write(p.abs(name), os.O_APPEND, nil))
		}
	}
}

func mkdir(p *process, operands []string) {
	for _, name := range operands {
		p.failed(name, p.makeDir(p.abs(name), p.has("p")))
	}
}

func (p *process) makeDir(name string, parents bool) error {
	if err := p.budget.step(fileSteps); err != nil {
		return err
	}
	if !parents {
		if _, err := p.info(name, false); err == nil {
			return syscall.EEXIST
		}
		if _, err := p.info(path.Dir(name), true); err != nil {
			return err
		}
	}
	return p.job.FS.MkdirAll(name)
}

func rm(p *process, operands []string) {
	if len(operands) == 0 && !p.has("f") {
		p.errorf("missing operand")
	}
	for _, name := range operands {
		info, err := p.info(p.abs(name), false)
		switch {
		case errors.Is(err, fs.ErrNotExist) && p.has("f"), p.failed(name, err):
		case info.IsDir() && !p.has("rR"):
			p.failed(name, syscall.EISDIR)
		case path.Base(name) == "." || path.Base(name) == "..":
			p.errorf("refusing to remove '.' or '..': skipping '%s'", name)
		case !p.failed(name, p.job.FS.RemoveAll(p.abs(name))) && p.has("v"):
			fmt.Fprintf(p.Stdout, "removed '%s'\n", name)
		}
	}
}

func mv(p *process, operands []string) { p.transfer(operands, p.job.FS.Rename) }

func cp(p *process, operands []string) { p.transfer(operands, p.copy) }

// transfer applies op to each source and where the last operand puts it.
func (p *process) transfer(operands []string, op func(from, to string) error) {
	sources, dest := operands[:len(operands)-1], operands[len(operands)-1]
	into := p.isDir(dest)
	if !into && (len(sources) > 1 || strings.HasSuffix(dest, "/") && !p.isDir(sources[0])) {
		p.failed(dest, syscall.ENOTDIR)
		return
	}
	for _, from := range sources {
		to := dest
		if into && path.Base(from) != ".." {
			to = path.Join(dest, path.Base(from))
		}
		if _, err := p.info(p.abs(from), false); p.failed(from, err) || p.keeps(p.abs(to)) && !p.isDir(to) {
			continue
		}
		if !p.failed(from+" to "+to, op(p.abs(from), p.abs(to))) && p.has("v") {
			fmt.Fprintf(p.Stdout, "'%s' -> '%s'\n", from, to)
		}
	}
}

func (p *process) isDir(name string) bool {
	info, err := p.info(p.abs(name), true)
	return err == nil && info.IsDir()
}

// keeps reports whether -n protects name from being replaced.
func (p *process) keeps(name string) bool {
	if !p.has("n") {
		return false
	}
	_, err := p.info(name, false)
	return err == nil
}

func (p *process) copy(from, to string) error {
	if !p.isDir(from) {
		return p.copyFile(from, to)
	}
	if !p.has("rRa") {
		return errors.New("omitting a directory without -r")
	}
	tree, err := p.job.FS.RealPath(from)
	if err != nil {
		return err
	}
	// Listed first, so that a copy into the tree itself comes to an end.
	var entries []vfs.Entry
	err = vfs.Walk(p.job.FS, tree, false, func(e vfs.Entry) error {
		entries = append(entries, e)
		return errors.Join(e.Err, p.budget.step(1))
	})
	if err == nil && !p.isDir(to) {
		err = p.makeDir(to, false)
	}
	for _, e := range entries {
		if err == nil {
			err = p.copyEntry(tree, e, to)
		}
	}
	return err
}

func (p *process) copyEntry(tree string, e vfs.Entry, dest string) error {
	to := path.Join(dest, e.Rel)
	switch {
	case e.Dir:
		return p.makeDir(to, true)
	case p.keeps(to):
		return nil
	case !e.Link:
		return p.copyFile(e.Path, to)
	}
	target, err := p.job.FS.RealPath(e.Path)
	if err != nil {
		target = "/" // as dangling as the original
	} else if rest, ok := strings.CutPrefix(target+"/", tree+"/"); ok {
		target = path.Join(dest, rest)
	}
	if p.isDir(to) {
		if info, err := p.info(to, false); err != nil || info.IsDir() {
			return syscall.EISDIR
		}
	}
	if err := p.job.FS.RemoveAll(to); err != nil {
		return err
	}
	return p.job.FS.Symlink(target, to)
}

func (p *process) copyFile(from, to string) error {
	data, err := p.readFile(from)
	if err != nil {
		return err
	}
	return p.write(to, os.O_TRUNC, data)
}
