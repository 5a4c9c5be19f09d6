package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// The names under which the executable acts as a helper.
const (
	keeperName = "skillsim-keeper"
	relayName  = "skillsim-relay"
)

// keeperFlag is the keeper's first argument. A test binary that does not call
// [RunHelper] stops at it, where it would run its tests again, without end.
const keeperFlag = "-real-targets-need-skillsimtest.Main-in-TestMain"

// controlFD is the relay's end of its socket to the owner.
const controlFD = 3

// RunHelper does a helper's job and exits, if the process was started as one.
func RunHelper() {
	var err error
	switch filepath.Base(os.Args[0]) {
	case keeperName:
		err = keep(os.Args[2], os.Args[3], os.Args[4:])
	case relayName:
		err = relay()
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// keep runs the relay and then removes the private directory. The home is its
// owner's to remove, unless standard input ends without a goodbye.
func keep(home, private string, argv []string) error {
	control := os.NewFile(controlFD, "control")
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdout, os.Stderr, []*os.File{control}
	err := cmd.Start()
	control.Close()
	if err == nil {
		_ = cmd.Wait() // the relay has said why it ended
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	// The end of the log tells the owner that the server is gone.
	os.Stdout.Close()
	os.Stderr.Close()
	err = os.RemoveAll(private)
	if goodbye, _ := io.ReadAll(os.Stdin); len(goodbye) == 0 {
		err = errors.Join(err, os.RemoveAll(home))
	}
	return err
}

// A Command is the server to run, with paths as it sees them.
type Command struct {
	Args    []string // the first is a program in [Layout.Bin]
	Env     []string
	Dir     string
	Scratch []string // directories to make first
}

// relay sends the owner a listener, runs the command it gets back, and then
// fills the owner's orders. It ends when either the server or the owner does.
func relay() error {
	control, err := unixConn(os.NewFile(controlFD, "control"))
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp4", loopback(0))
	if err != nil {
		return err
	}
	if err := sendSocket(control, listener); err != nil {
		return err
	}
	orders := json.NewDecoder(control)
	var command Command
	if err := orders.Decode(&command); err != nil {
		return err
	}
	server, err := command.start(os.Stdout)
	if err != nil {
		return err
	}
	kill := func() { _ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) } // fails if all have ended
	defer kill()
	go func() {
		defer kill()
		for {
			var next order
			if orders.Decode(&next) != nil || next.fill(control) != nil {
				return
			}
		}
	}()
	if err := server.Wait(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(command.Args[0]), err)
	}
	return nil
}

func (c Command) start(stdout *os.File) (*exec.Cmd, error) {
	for _, dir := range c.Scratch {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	if target, err := os.Readlink(cmd.Path); err == nil {
		cmd.Path = target // a script may look for files beside itself
	}
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = c.Env, c.Dir, stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd, cmd.Start()
}

func loopback(port int) *net.TCPAddr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }
