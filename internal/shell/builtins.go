package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// takenOver goes before the name of a built-in command to send it to
// [process.builtin]. No function can have this name.
const takenOver = "skillsim builtin"

// call sees every simple command before it runs, and changes the built-in ones
// that would look at the host or run text that has not been rewritten.
func (s *shell) call(ctx context.Context, args []string) ([]string, error) {
	at := commandName(args)
	name, operands := args[at], args[at+1:]
	var err error
	switch name {
	case "type", "command", "pwd":
		if len(operands) > 0 {
			return append([]string{takenOver}, args[at:]...), nil
		}
	case "eval":
		var text string
		text, err = s.prepareText(strings.Join(operands, " "))
		operands = []string{text}
	case "trap":
		operands, err = s.prepareTrap(operands)
	case "source", ".":
		operands, err = s.prepareSource(interp.HandlerCtx(ctx).Dir, operands)
	case "test", "[":
		operands, err = prepareTest(operands)
	case "alias":
		if len(operands) == 0 { // it lists them in a random order
			err = unsupported("listing aliases")
		}
	default:
		return args, nil
	}
	if err != nil {
		fmt.Fprintf(interp.HandlerCtx(ctx).Stderr, "%s: %v\n", name, s.budget.check(err))
		return []string{takenOver, "false"}, nil
	}
	return slices.Concat(args[:at+1], operands), nil
}

// commandName returns the index of the word that names what runs, past any
// "builtin" and "command" that only pass it on.
func commandName(args []string) int {
	at := 0
	for at+1 < len(args) {
		switch name, next := args[at], args[at+1]; {
		case name == "builtin", name == "command" && !strings.HasPrefix(next, "-"):
			at++
		case name == "command" && next == "--" && at+2 < len(args):
			at += 2
		default:
			return at
		}
	}
	return at
}

func (s *shell) prepareTrap(args []string) (_ []string, err error) {
	if args = slices.Clone(args); len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) > 1 && args[0] != "" && args[0] != "-" {
		args[0], err = s.prepareText(args[0])
	}
	return args, err
}

// prepareSource replaces the file by a pipe that holds its rewritten text.
// That also keeps the interpreter from searching the host's PATH for it.
func (s *shell) prepareSource(dir string, args []string) ([]string, error) {
	if len(args) == 0 {
		return args, nil
	}
	data, err := s.readFile(absolute(dir, args[0]))
	if err != nil {
		return nil, err
	}
	text, err := s.prepareText(string(data))
	if err != nil {
		return nil, err
	}
	return append([]string{s.addPipe([]byte(text))}, args[1:]...), nil
}

// prepareTest does for test what [shell.rewrite] does for [[ ]].
func prepareTest(args []string) ([]string, error) {
	args = slices.Clone(args)
	compares := func(i int) bool { return i >= 0 && slices.Contains([]string{"=", "==", "!="}, args[i]) }
	for i := 0; i+1 < len(args); i++ {
		if compares(i-1) || compares(i+1) {
			continue
		}
		switch args[i] {
		case "-O", "-G":
			args[i] = "-e"
		case "-ef":
			return nil, unsupported("the test -ef")
		}
	}
	return args, nil
}

// builtin runs a command that [shell.call] has taken over.
func (p *process) builtin(args []string) {
	switch p.name {
	case "pwd":
		p.run(command{flags: "LP", run: pwd}, args)
	case "type":
		p.run(command{flags: "tpP", run: describe}, args)
	case "command":
		p.run(command{flags: "vV", run: describe}, args)
	default:
		p.exit = exitFailure
	}
}

func pwd(p *process, _ []string) {
	dir := p.Dir
	if p.has("P") {
		var err error
		if dir, err = p.job.FS.RealPath(dir); p.failed(".", err) {
			return
		}
	}
	fmt.Fprintln(p.Stdout, dir)
}

// describe is type and command -v.
func describe(p *process, names []string) {
	for _, name := range names {
		kind, where := p.lookUp(name)
		switch {
		case kind == "":
			p.exit = exitFailure
			if !p.has("vtpP") {
				p.errorf("%s: not found", name)
			}
		case p.has("t"):
			fmt.Fprintln(p.Stdout, kind)
		case p.has("v"), p.has("pP") && kind == "file":
			fmt.Fprintln(p.Stdout, where)
		case p.has("pP"):
		case kind == "file":
			fmt.Fprintf(p.Stdout, "%s is %s\n", name, where)
		default:
			fmt.Fprintf(p.Stdout, "%s is a shell %s\n", name, kind)
		}
	}
}

// lookUp says what name is. The installed programs are the file commands and
// those that a stub names.
func (s *shell) lookUp(name string) (kind, where string) {
	_, installed := fileCommand(name)
	installed = installed || slices.ContainsFunc(s.job.Stubs, func(stub Stub) bool { return stub.names(name) })
	switch {
	case syntax.IsKeyword(name):
		return "keyword", name
	case s.functions[name]:
		return "function", name
	case interp.IsBuiltin(name):
		return "builtin", name
	case !installed:
		return "", ""
	case strings.Contains(name, "/"):
		return "file", name
	}
	return "file", "/usr/bin/" + name
}
