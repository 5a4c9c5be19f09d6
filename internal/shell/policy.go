package shell

import (
	"errors"
	"slices"
	"strings"
)

// A Policy is how an agent reads a line for its permission checks.
type Policy struct {
	Skips Skips
	// LosesRedirects leaves out those of a command that follows &&, ||, | or !.
	LosesRedirects bool
	// LosesHeredocs leaves out the body of one whose line goes on after its command.
	LosesHeredocs bool
	// TimeIsProgram takes "time" for the command, and what it times for arguments.
	TimeIsProgram bool
	// SavesLiterals passes over numbers and expansions in naming a subcommand.
	SavesLiterals bool
	// ChecksFiles takes the arguments of file commands for paths, and never checks cd as a command.
	ChecksFiles bool
	// KeepsEscapes takes a path as it is written, but for quotes around all of it.
	KeepsEscapes bool
	// Refuses makes an error of a line that cannot be read, which is otherwise checked as far as it can be.
	Refuses bool
}

// Skips says which commands no rule sees.
type Skips string

// The commands that may be skipped.
const (
	// SkipDeclarations skips export, unset and their like, unless they redirect.
	SkipDeclarations Skips = "declarations"
	// SkipSyntax skips all declarations, [ ] and a redirect that stands alone.
	SkipSyntax Skips = "syntax"
)

// maxRefusingLine is the longest line that a policy that refuses can read.
const maxRefusingLine = 64 << 10

// A Reading is what there is to check in a line.
type Reading struct {
	Commands []string
	Saves    []string // for each command, the pattern that "always" approves
	Paths    []string // as the line names them
}

// Read takes a line apart. Nothing is run.
func (p Policy) Read(line string) (Reading, error) {
	commands, err := split(line)
	switch {
	case err != nil && p.Refuses:
		return Reading{}, err
	case err != nil:
		// It will not run either, but it must not pass unchecked.
		if commands = splitUpTo(line, err); len(commands) == 0 {
			commands = []simple{{text: strings.TrimSpace(line), words: []arg{{written: strings.TrimSpace(line)}}}}
		}
	case p.Refuses && len(line) > maxRefusingLine:
		return Reading{}, errors.New("it is longer than 64 KiB")
	case p.Refuses && slices.ContainsFunc(commands, simple.definesAlias):
		return Reading{}, errors.New("an alias can change what later commands mean")
	}
	var r Reading
	for _, c := range commands {
		if p.TimeIsProgram && c.prefix != "" {
			c.text, c.head, c.words = c.prefix+c.text, c.prefix+c.head, []arg{{written: "time", value: "time"}}
		}
		paths, settled := p.paths(c)
		if r.Paths = append(r.Paths, paths...); settled || p.skips(c) {
			continue
		}
		r.Commands, r.Saves = append(r.Commands, p.text(c)), append(r.Saves, p.save(c))
	}
	return r, nil
}

func (c simple) runs(programs ...string) bool {
	return len(c.words) > 0 && slices.Contains(programs, c.words[0].value)
}

func (c simple) definesAlias() bool { return c.runs("alias") && strings.Contains(c.head, "=") }

func (p Policy) skips(c simple) bool {
	declares := c.runs("export", "unset", "declare", "typeset", "readonly", "local") && strings.HasPrefix(c.text, c.words[0].value)
	switch p.Skips {
	case SkipDeclarations:
		return declares && c.text == c.head
	case SkipSyntax:
		return declares || c.runs("[") || len(c.words) == 0
	}
	return false
}

func (p Policy) text(c simple) string {
	switch {
	case c.chained && p.LosesRedirects:
		return c.head
	case c.opening != "" && p.LosesHeredocs:
		return c.opening
	}
	return c.text
}

func (p Policy) save(c simple) string {
	if len(c.words) == 0 {
		return savePattern(strings.Fields(c.text))
	}
	var words []string
	for i, w := range c.words {
		if i == 0 || !w.bare || !p.SavesLiterals {
			words = append(words, w.written)
		}
	}
	return savePattern(words)
}

// paths returns the paths that c names, and whether their check is all that c needs.
func (p Policy) paths(c simple) (paths []string, settled bool) {
	wrapped := !p.ChecksFiles && c.runs("builtin", "command")
	if wrapped {
		c.words = c.words[1:]
	}
	moves := c.runs("cd", "pushd", "popd")
	if !moves && (!p.ChecksFiles || !c.runs("cat", "cp", "mv", "rm", "mkdir", "touch", "chmod", "chown")) {
		return nil, false
	}
	known := true
	for _, w := range c.words[1:] {
		name := w.value
		if p.KeepsEscapes && name != "" && w.written != `"`+name+`"` && w.written != "'"+name+"'" {
			name = w.written
		}
		if i := strings.IndexAny(name, "*?["); i >= 0 && p.ChecksFiles {
			name = name[:i]
		}
		if name == "" || name == "-" {
			known = false
		} else if name[0] != '-' && name[0] != '+' {
			paths = append(paths, name)
		}
	}
	return paths, moves && (p.ChecksFiles || known && len(paths) > 0 && !wrapped)
}
