package vfs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skillsim/skillsim/internal/property"
	"github.com/skillsim/skillsim/internal/vfs"
)

// onDisk describes a real directory without going through a Dir.
func onDisk(t *rapid.T, host string) string {
	var b strings.Builder
	must(t, filepath.WalkDir(host, func(name string, entry fs.DirEntry, err error) error {
		target, _ := os.Readlink(name)
		var data []byte
		if err == nil && entry.Type().IsRegular() {
			data, err = os.ReadFile(name)
		}
		fmt.Fprintln(&b, strings.TrimPrefix(name, host), entry.Type(), target, string(data))
		return err
	}))
	return b.String()
}

// view is all that can be learnt about a name.
func view(d *vfs.Dir, name string) string {
	var b strings.Builder
	for _, stat := range []func(string) (fs.FileInfo, error){d.Stat, d.Lstat} {
		info, err := stat(name)
		if fmt.Fprintln(&b, err); err == nil {
			fmt.Fprintln(&b, info.Mode().Type(), !info.IsDir() && info.Size() > 3)
		}
	}
	entries, dirErr := d.ReadDir(name)
	for _, entry := range entries {
		fmt.Fprintln(&b, entry.Name(), entry.Type())
	}
	data, fileErr := d.ReadFile(name)
	resolved, pathErr := d.RealPath(name)
	fmt.Fprintln(&b, dirErr, string(data), fileErr, resolved, pathErr)
	return b.String()
}

func TestAnOwnedDirBehavesAsAnOpenedOne(t *testing.T) {
	parent := t.TempDir()
	names := rapid.Map(rapid.StringMatching(`(/[ab]){1,3}`), func(name string) string { return mount + name })
	targets := rapid.OneOf(names, rapid.StringMatching(`(\.\./){0,3}[ab]?(/[ab])?`))
	property.Check(t, func(t *rapid.T) {
		ownedHost, openedHost := parent+"/owned", parent+"/opened"
		for _, host := range []string{ownedHost, openedHost} {
			must(t, os.RemoveAll(host))
			must(t, os.Mkdir(host, 0o755))
		}
		owned, err := vfs.OwnDir(ownedHost, mount)
		must(t, err)
		opened, err := vfs.OpenDir(openedHost, mount)
		must(t, err)
		defer opened.Close()

		both := func(op func(d *vfs.Dir, name, other string) error, others *rapid.Generator[string]) func(*rapid.T) {
			return func(t *rapid.T) {
				name, other := names.Draw(t, "name"), others.Draw(t, "other")
				if got, want := op(owned, name, other), op(opened, name, other); (got == nil) != (want == nil) {
					t.Fatalf("got %v, want %v", got, want)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"write":  both(func(d *vfs.Dir, name, text string) error { return d.WriteFile(name, []byte(text)) }, targets),
			"mkdir":  both(func(d *vfs.Dir, name, _ string) error { return d.MkdirAll(name) }, names),
			"link":   both(func(d *vfs.Dir, name, target string) error { return d.Symlink(target, name) }, targets),
			"rename": both((*vfs.Dir).Rename, names),
			"remove": both(func(d *vfs.Dir, name, _ string) error { return d.RemoveAll(name) }, names),
			"": func(t *rapid.T) {
				name := names.Draw(t, "probe")
				if got, want := view(owned, name), view(opened, name); got != want {
					t.Fatalf("got:\n%swant:\n%s", got, want)
				}
			},
		})
		if got, want := onDisk(t, ownedHost), onDisk(t, openedHost); got != want {
			t.Fatalf("on disk:\n%swant:\n%s", got, want)
		}
		must(t, owned.Close())
		must(t, os.Remove(ownedHost))
		if left, _ := os.ReadDir(parent); len(left) != 1 {
			t.Fatalf("something was made outside: %v", left)
		}
	})
}
