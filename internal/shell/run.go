// Package shell splits and interprets shell text without touching the host.
//
// The interpreter is mvdan.cc/sh. Its handlers cover files and programs. What
// they do not cover is closed off in three places: rewrite.go changes syntax
// that would run concurrently or ask the host, builtins.go takes over the
// built-in commands that would, and env.go answers for the host's variables.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/vfs"
)

// A Job is a script and all that it can reach.
type Job struct {
	FS     vfs.FS
	Dir    string
	Env    map[string]string
	Stubs  []Stub
	Script string
	// Stdout and Stderr may be nil, or the same. A program that was not run is
	// named on Stderr, whatever the script redirects.
	Stdout, Stderr io.Writer
}

const (
	exitFailure = 1
	exitUsage   = 2
)

// A shell is the state of one run.
type shell struct {
	job    Job
	budget *budget

	functions map[string]bool // the names declared in any text parsed so far
	pipes     [][]byte        // what went through each pipe
}

// Run interprets a script and returns its exit status. The error is ctx's, or
// wraps [ErrLimit]; any other failure is the script's, and is printed.
func Run(ctx context.Context, job Job) (exit int, err error) {
	s := &shell{job: job, budget: newBudget(ctx), functions: map[string]bool{}}
	s.job.Stdout, s.job.Stderr = s.output(job.Stdout), s.output(job.Stderr)

	// The interpreter cannot be interrupted within one expansion, so Run must
	// be able to return without it.
	const grace = time.Second
	done := make(chan int, 1)
	go func() { done <- s.interpret() }()
	select {
	case exit = <-done:
	case <-s.budget.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	if err := s.budget.finish(); err != nil {
		return exitFailure, err
	}
	return exit, nil
}

func (s *shell) output(w io.Writer) io.Writer {
	w = cmp.Or(w, io.Discard)
	return &sink{budget: s.budget, write: func(p []byte) (int, error) { return s.budget.print(w, p) }}
}

func (s *shell) interpret() (exit int) {
	defer func() {
		if fault := recover(); fault != nil {
			exit = s.fail(fmt.Errorf("the interpreter cannot run this: %v", fault))
		}
	}()
	file, err := s.prepare(s.job.Script)
	if err != nil {
		return s.fail(err)
	}
	runner, err := interp.New(
		interp.Env(newEnviron(s)),
		interp.Dir("/"), // the option looks on the host, the field below does not
		interp.StdIO(nil, s.job.Stdout, s.job.Stderr),
		interp.CallHandler(s.call),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.exec }),
		interp.OpenHandler(s.open),
		interp.StatHandler(s.stat),
		interp.ReadDirHandler2(s.readDir),
		interp.AccessHandler(s.access),
		interp.ProcSubstHandler(func(context.Context, syntax.ProcOperator) (*interp.ProcSubstFile, error) {
			return nil, unsupported("this process substitution")
		}),
	)
	if err != nil {
		return s.fail(err)
	}
	runner.Dir = s.job.Dir
	err = runner.Run(s.budget, file)
	if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		return int(status)
	}
	return s.fail(err)
}

// fail reports an error that ends the script.
func (s *shell) fail(err error) int {
	fmt.Fprintln(s.job.Stderr, s.budget.check(err))
	return exitUsage
}

func unsupported(what string) error {
	return fmt.Errorf("skillsim: %s is not supported", what)
}

func parse(text string) (*syntax.File, error) {
	if len(text) > maxScript {
		return nil, limitf("its text is longer than %d MiB", maxScript>>20)
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "bash")
}

// exec stands in for starting a program.
func (s *shell) exec(ctx context.Context, args []string) error {
	p := &process{shell: s, HandlerContext: interp.HandlerCtx(ctx), name: args[0]}
	if args[0] == takenOver && len(args) > 1 {
		p.name = args[1]
		p.builtin(args[2:])
	} else if stub, ok := s.stub(strings.Join(args, " ")); ok {
		fmt.Fprint(p.Stdout, stub.Stdout)
		p.exit = stub.Exit
	} else if cmd, ok := fileCommand(args[0]); ok {
		p.run(cmd, args[1:])
	} else {
		if strings.ContainsFunc(p.name, unicode.IsControl) {
			p.name = strconv.Quote(p.name)
		}
		fmt.Fprintf(s.job.Stderr, "skillsim: %s was not run: no stub matches\n", p.name)
	}
	if status := interp.ExitStatus(p.exit); status != 0 {
		return status
	}
	return nil
}

func (s *shell) stub(line string) (Stub, bool) {
	for _, stub := range slices.Backward(s.job.Stubs) {
		if permission.Match(stub.Pattern, line) {
			return stub, true
		}
	}
	return Stub{}, false
}
