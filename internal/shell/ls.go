package shell

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// A listed is a file in a listing.
type listed struct {
	label string // what is printed
	name  string // its path from the working directory
	info  fs.FileInfo
}

func ls(p *process, operands []string) {
	if len(operands) == 0 {
		operands = []string{"."}
	}
	var files, dirs []listed
	for _, name := range operands {
		slash := strings.HasSuffix(name, "/")
		info, err := p.info(p.abs(name), slash || !p.has("ldF"))
		if err != nil && !slash {
			info, err = p.info(p.abs(name), false) // a dangling link is still listed
		}
		switch {
		case p.failed(name, err):
			p.exit = exitUsage
		case info.IsDir() && !p.has("d"):
			dirs = append(dirs, listed{name, name, info})
		default:
			files = append(files, listed{name, name, info})
		}
	}
	p.printListing(files)
	for i, dir := range p.sorted(dirs) {
		if i > 0 || len(files) > 0 {
			fmt.Fprintln(p.Stdout)
		}
		p.listDir(dir, len(operands) > 1 || p.has("R"))
	}
}

func (p *process) sorted(files []listed) []listed {
	slices.SortFunc(files, func(a, b listed) int { return strings.Compare(a.label, b.label) })
	if p.has("r") {
		slices.Reverse(files)
	}
	return files
}

func (p *process) listDir(dir listed, heading bool) {
	entries, err := p.list(p.abs(dir.name))
	if p.failed(dir.name, err) {
		return
	}
	if heading {
		fmt.Fprintf(p.Stdout, "%s:\n", dir.name)
	}
	var files []listed
	if p.has("a") {
		files = []listed{{".", "", dir.info}, {"..", "", dir.info}}
	}
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") && !p.has("aA") {
			continue
		}
		name := strings.TrimSuffix(dir.name, "/") + "/" + e.Name()
		if info, err := p.info(p.abs(name), false); !p.failed(name, err) {
			files = append(files, listed{e.Name(), name, info})
		}
	}
	p.printListing(files)
	for _, f := range files {
		if p.has("R") && f.info.IsDir() && f.name != "" {
			fmt.Fprintln(p.Stdout)
			p.listDir(f, true)
		}
	}
}

// printListing sorts files and prints one a line.
func (p *process) printListing(files []listed) {
	for _, f := range p.sorted(files) {
		line, link := f.label, f.info.Mode().Type() == fs.ModeSymlink
		switch {
		case f.info.IsDir() && p.has("Fp"):
			line += "/"
		case link && p.has("l"):
			if target, err := p.job.FS.RealPath(p.abs(f.name)); err == nil {
				line += " -> " + target
			}
		case link && p.has("F"):
			line += "@"
		}
		if p.has("l") {
			mode := strings.ToLower(f.info.Mode().String())
			line = fmt.Sprintf("%s 1 user user %5s Jan  1  1970 %s", mode[len(mode)-10:], p.size(f.info.Size()), line)
		}
		fmt.Fprintln(p.Stdout, line)
	}
}

func (p *process) size(n int64) string {
	switch {
	case !p.has("h") || n < 1<<10:
		return fmt.Sprint(n)
	case n < 1<<20:
		return fmt.Sprintf("%.1fK", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1fM", float64(n)/(1<<20))
}
