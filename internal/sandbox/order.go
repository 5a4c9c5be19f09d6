package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
)

// An order asks the relay for the output of Command, or else for a connection to Port.
type order struct {
	Port    int
	Command *Command
}

// Output runs another command beside the server, and returns its standard
// output. Its errors go to the log.
func (p *Process) Output(command Command) ([]byte, error) {
	command.Env = append(command.Env, p.env...)
	f, err := p.ask(order{Command: &command})
	if err != nil {
		return nil, fmt.Errorf("%q failed", command.Args)
	}
	defer f.Close()
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

func (p *Process) ask(o order) (*os.File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := json.NewEncoder(p.control).Encode(o); err != nil {
		return nil, err
	}
	return receiveSocket(p.control)
}

func (o order) fill(control *net.UnixConn) error {
	s, err := o.open()
	if err != nil {
		_, err = control.Write([]byte{0}) // an answer without a socket
		return err
	}
	return sendSocket(control, s)
}

func (o order) open() (socket, error) {
	if o.Command == nil {
		return net.DialTCP("tcp4", nil, loopback(o.Port))
	}
	// A file, since a program may exit before it has filled a pipe.
	output, err := os.CreateTemp(o.Command.Scratch[0], "output")
	if err != nil {
		return nil, err
	}
	cmd, err := o.Command.start(output)
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	return output, nil
}
