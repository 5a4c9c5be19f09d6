package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// A Process is one sandbox, and the server in it.
type Process struct {
	Layout
	// Listener is on the server's loopback interface.
	Listener net.Listener
	// Log is the server's output. It must be read, and ends when the server does.
	Log io.ReadCloser

	env     []string
	keeper  *exec.Cmd
	goodbye io.WriteCloser
	mu      sync.Mutex // pairs a request on control with its answer
	control *net.UnixConn
}

// Start makes a sandbox around hostHome, ready for [Process.Run]. If this
// program dies before [Process.Close], hostHome is removed too.
func (s *Sandbox) Start(ctx context.Context, hostHome string) (*Process, error) {
	argv, at, private, err := s.prepare(hostHome)
	if err != nil {
		return nil, err
	}
	p := &Process{Layout: at, env: s.environ(at)}
	p.keeper = &exec.Cmd{
		Path: s.self, Args: append([]string{keeperName, keeperFlag, hostHome, private}, argv...), Env: p.env, Dir: "/",
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // out of reach of Ctrl-C
	}
	if err := p.startKeeper(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(private))
	}
	defer context.AfterFunc(ctx, func() { p.control.Close() })()
	f, err := receiveSocket(p.control)
	if err != nil {
		p.control.Close()
		log, _ := io.ReadAll(p.Log)
		if ctx.Err() != nil {
			return nil, errors.Join(ctx.Err(), p.Close())
		}
		return nil, errors.Join(fmt.Errorf("%w: %s", ErrUnavailable, log), p.Close())
	}
	defer f.Close()
	if p.Listener, err = net.FileListener(f); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Process) startKeeper() error {
	control, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.control, p.keeper.ExtraFiles = control, []*os.File{theirs}
	if p.goodbye, err = p.keeper.StdinPipe(); err == nil {
		p.Log, err = p.keeper.StdoutPipe()
	}
	if err == nil {
		p.keeper.Stderr = p.keeper.Stdout
		err = p.keeper.Start()
	}
	if err != nil {
		control.Close()
	}
	return err
}

// Run starts the server, with nothing of this program's environment.
func (p *Process) Run(command Command) error {
	command.Env = append(command.Env, p.env...)
	return json.NewEncoder(p.control).Encode(command)
}

// Dial connects to a port on the server's loopback interface.
func (p *Process) Dial(port int) (net.Conn, error) {
	f, err := p.ask(order{Port: port})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return net.FileConn(f)
}

// Close kills the server, and returns when its processes and files are gone.
func (p *Process) Close() error {
	_, err := io.WriteString(p.goodbye, "goodbye")
	p.goodbye.Close()
	p.control.Close()
	if p.Listener != nil {
		p.Listener.Close()
	}
	return errors.Join(err, p.keeper.Wait())
}
