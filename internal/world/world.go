// Package world builds the directory that a scenario lives in.
package world

import "github.com/skillsim/skillsim/internal/vfs"

// Where a scenario sees its files, wherever they really are.
const (
	Home    = "/home/user"
	Project = Home + "/project"
)

// A World is one scenario's own real directory, seen as [Home].
type World struct {
	FS      vfs.FS
	HostDir string // where Home really is
}
