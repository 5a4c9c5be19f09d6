// Package sandbox runs a server where it sees one home directory, a few
// programs and a loopback interface of its own, and leaves nothing behind.
//
// Two copies of the running executable help. The keeper stays outside and
// removes directories once everything has ended, even if its owner was killed.
// The relay runs inside, starts the server, and hands sockets of the inner
// network to the owner. So main must call [RunHelper] first.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Inside the sandbox, root holds everything that is not the home.
const (
	root   = "/skillsim"
	binDir = root + "/bin"
	libDir = root + "/lib"
)

// Config says what a sandbox shows of the host.
type Config struct {
	// Programs are put on PATH: each name, and the host's file for it.
	Programs map[string]string
	// Aliases are further names on PATH for the running executable.
	Aliases []string
	// Mounts are host directories to show read-only, at their own paths.
	Mounts []string
	// Home is where the home directory appears.
	Home string
	// Off runs without bubblewrap: the host's files and network are in reach,
	// and the home stays where it is.
	Off bool
}

// A Sandbox starts servers. It is safe for concurrent use.
type Sandbox struct {
	config Config
	self   string
	bwrap  []string // the command line, without the home
	path   []string // the directories on PATH after the programs' own
}

// ErrUnavailable is returned when bubblewrap is missing or cannot run.
var ErrUnavailable = errors.New("no sandbox")

// Check reports whether bubblewrap is installed.
func Check() error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return fmt.Errorf("%w: bubblewrap (bwrap) is not on PATH", ErrUnavailable)
	}
	return nil
}

// New works out what the programs need of the host.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s := &Sandbox{config: config, self: self}
	if config.Off {
		s.path = filepath.SplitList(os.Getenv("PATH"))
		return s, nil
	}
	if err := s.planMounts(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// programs returns every name on PATH, with the host's file for it.
func (s *Sandbox) programs() map[string]string {
	all := map[string]string{relayName: s.self}
	for _, alias := range s.config.Aliases {
		all[alias] = s.self
	}
	maps.Copy(all, s.config.Programs)
	return all
}

// A Layout says where things are, as the server sees them.
type Layout struct {
	Home    string
	Bin     string // holds the programs and aliases
	Scratch string // writable, and gone when the server ends
}

// prepare returns the relay's command line, and a directory to remove afterwards.
func (s *Sandbox) prepare(hostHome string) (argv []string, at Layout, private string, err error) {
	if !s.config.Off {
		at = Layout{Home: s.config.Home, Bin: binDir, Scratch: root + "/var"}
		argv = append(argv, s.bwrap...)
		argv = append(argv, "--bind", hostHome, at.Home, "--tmpfs", at.Scratch, "--remount-ro", "/", "--chdir", "/")
		return append(argv, binDir+"/"+relayName), at, "", nil
	}
	// A server reports real paths, and the temporary directory may be behind a link.
	home, err := filepath.EvalSymlinks(hostHome)
	if err != nil {
		return nil, at, "", err
	}
	if private, err = os.MkdirTemp("", "skillsim-server-"); err != nil {
		return nil, at, "", err
	}
	at = Layout{Home: home, Bin: filepath.Join(private, "bin"), Scratch: filepath.Join(private, "var")}
	err = errors.Join(os.Mkdir(at.Bin, 0o700), os.Mkdir(at.Scratch, 0o700))
	for name, file := range s.programs() {
		err = errors.Join(err, os.Symlink(file, filepath.Join(at.Bin, name)))
	}
	if err != nil {
		return nil, at, "", errors.Join(err, os.RemoveAll(private))
	}
	return []string{filepath.Join(at.Bin, relayName)}, at, private, nil
}

// environ returns the variables that let programs be found and loaded.
func (s *Sandbox) environ(at Layout) []string {
	env := []string{"PATH=" + strings.Join(append([]string{at.Bin}, s.path...), ":")}
	if !s.config.Off {
		env = append(env, "LD_LIBRARY_PATH="+libDir)
	}
	return env
}
