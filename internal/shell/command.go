package shell

import (
	"fmt"
	"io"
	"path"
	"strings"

	"mvdan.cc/sh/v3/interp"
)

// A command is a program that the shell brings with it.
type command struct {
	flags    string            // letters; a colon follows one that takes a value
	long     map[string]string // the letter for each long flag
	count    string            // the letter that a bare -5 gives its value to
	operands int               // how many it needs
	run      func(p *process, operands []string)
}

func fileCommands() map[string]command {
	type long = map[string]string
	return map[string]command{
		"cat":   {run: cat, flags: "n", long: long{"number": "n"}},
		"head":  {run: head, flags: "n:c:q", count: "n", long: long{"lines": "n", "bytes": "c", "quiet": "q"}},
		"wc":    {run: wc, flags: "lwmc", long: long{"lines": "l", "words": "w", "chars": "m", "bytes": "c"}},
		"tee":   {run: tee, flags: "a", long: long{"append": "a"}},
		"ls":    {run: ls, flags: "1aAdFlpRrh", long: long{"all": "a", "almost-all": "A", "recursive": "R"}},
		"cp":    {run: cp, flags: "rRafnpv", operands: 2, long: long{"recursive": "r", "archive": "a", "force": "f"}},
		"mv":    {run: mv, flags: "fnv", operands: 2, long: long{"force": "f"}},
		"rm":    {run: rm, flags: "rRfv", long: long{"recursive": "r", "force": "f"}},
		"mkdir": {run: mkdir, flags: "p", operands: 1, long: long{"parents": "p"}},
		"touch": {run: touch, flags: "c", operands: 1, long: long{"no-create": "c"}},
	}
}

// fileCommand finds a command by its name or its usual path.
func fileCommand(program string) (command, bool) {
	dir, name := path.Split(program)
	cmd, ok := fileCommands()[name]
	return cmd, ok && (dir == "" || dir == "/bin/" || dir == "/usr/bin/")
}

// parse separates flags from operands, which may come in any order.
func (c command) parse(args []string) (flags map[string]string, operands []string, err error) {
	flags = map[string]string{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			return flags, append(operands, args...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		default:
			if args, err = c.parseFlag(flags, arg, args); err != nil {
				return nil, nil, err
			}
		}
	}
	return flags, operands, nil
}

// parseFlag adds the flags in arg, and returns rest without a value that it took.
func (c command) parseFlag(flags map[string]string, arg string, rest []string) ([]string, error) {
	letters := arg[1:]
	if long, ok := strings.CutPrefix(letters, "-"); ok {
		name, value, _ := strings.Cut(long, "=")
		letter := c.long[name]
		if letter == "" || value != "" && !c.takesValue(letter) {
			return nil, unsupported("the flag " + arg)
		}
		letters = letter + value
	} else if strings.Trim(letters, "0123456789") == "" {
		letters = c.count + letters
	}
	for i, r := range letters {
		letter := string(r)
		switch {
		case letter == ":" || !strings.Contains(c.flags, letter):
			return nil, unsupported("the flag -" + letter)
		case !c.takesValue(letter):
			flags[letter] = ""
		case i+1 < len(letters):
			flags[letter] = letters[i+1:]
			return rest, nil
		case len(rest) == 0:
			return nil, fmt.Errorf("the flag -%s needs a value", letter)
		default:
			flags[letter] = rest[0]
			return rest[1:], nil
		}
	}
	return rest, nil
}

func (c command) takesValue(letter string) bool { return strings.Contains(c.flags, letter+":") }

// A process is one run of a command.
type process struct {
	*shell
	interp.HandlerContext
	name  string
	flags map[string]string
	exit  int
}

func (p *process) run(cmd command, args []string) {
	flags, operands, err := cmd.parse(args)
	switch {
	case err != nil:
		p.errorf("%v", err)
		p.exit = exitUsage
	case len(operands) < cmd.operands:
		p.errorf("missing operand")
	case p.budget.step(len(operands)) == nil:
		p.flags = flags
		cmd.run(p, operands)
	}
}

// has reports whether any of the flags was given.
func (p *process) has(letters string) bool {
	return strings.ContainsFunc(letters, func(r rune) bool {
		_, ok := p.flags[string(r)]
		return ok
	})
}

func (p *process) abs(name string) string { return absolute(p.Dir, name) }

func (p *process) errorf(format string, args ...any) {
	fmt.Fprintf(p.Stderr, "%s: %s\n", p.name, fmt.Sprintf(format, args...))
	p.exit = exitFailure
}

// failed reports err, if there is one, as being about operand.
func (p *process) failed(operand string, err error) bool {
	if p.budget.check(err) == nil {
		return false
	}
	text := reason(err).Error()
	p.errorf("%s: %s%s", operand, strings.ToUpper(text[:1]), text[1:])
	return true
}

// read returns the content of a file, or of standard input for "-".
func (p *process) read(operand string) ([]byte, error) {
	if operand != "-" && operand != "/dev/stdin" {
		return p.readFile(p.abs(operand))
	}
	if p.Stdin == nil {
		return nil, nil
	}
	return io.ReadAll(p.Stdin)
}
