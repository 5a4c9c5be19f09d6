package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/shell"
)

func (e *Engine) prepareShell(_ *session, arguments string) (operation, error) {
	var args struct {
		Command required
		Workdir string
	}
	if err := decode(arguments, &args, &args.Command); err != nil {
		return operation{}, err
	}
	line, dir := args.Command.text, e.abs(args.Workdir)
	return operation{
		checks: e.checkShell(line, dir),
		run:    func(ctx context.Context) (output, error) { return e.runShell(ctx, line, dir) },
	}, nil
}

// checkShell returns the checks of the directories that a line enters or names, then of its commands.
func (e *Engine) checkShell(line, dir string) []check {
	commands, err := shell.Split(line)
	if err != nil {
		// It will not run either, but it must not pass unchecked.
		return append(e.checkExternal(dir), savingItself("shell", line))
	}
	var dirs []string
	chk := check{action: "shell"}
	for _, command := range commands {
		dirs = append(dirs, e.namedDirectories(command.Words, dir)...)
		if changesDirectory(command.Words[0]) {
			continue
		}
		resource := command.Redirected
		if command.Chained && e.profile.shellLosesRedirect {
			resource = command.Text
		}
		chk.resources, chk.save = append(chk.resources, resource), append(chk.save, command.Save())
	}
	if !e.profile.shellRepeats {
		chk.resources, chk.save = unique(chk.resources), unique(chk.save)
	}
	checks := e.checkExternal(append(dirs, dir)...)
	if len(chk.resources) > 0 {
		checks = append(checks, chk)
	}
	return checks
}

func changesDirectory(program string) bool {
	return program == "cd" || program == "pushd" || program == "popd"
}

// namedDirectories returns the directories of those arguments of a command that are checked as paths.
func (e *Engine) namedDirectories(words []string, dir string) []string {
	onFiles := slices.Contains([]string{"cat", "cp", "mv", "rm", "mkdir", "touch", "chmod", "chown"}, words[0])
	if !changesDirectory(words[0]) && (!onFiles || !e.profile.shellChecksFiles) {
		return nil
	}
	var dirs []string
	for _, word := range words[1:] {
		word = e.place.ExpandHome(word)
		if i := strings.IndexAny(word, "*?["); i >= 0 {
			word = word[:i]
		}
		// What a variable or a substitution names is not known until the line runs.
		if word != "" && word[0] != '-' && word[0] != '+' && !strings.ContainsAny(word, "$`") {
			dirs = append(dirs, e.directoryOf(layout.Abs(dir, word)))
		}
	}
	return dirs
}

func (e *Engine) runShell(ctx context.Context, line, dir string) (output, error) {
	if !e.place.IsDir(dir) {
		return output{}, failure("The working directory does not exist: %s", dir)
	}
	env := map[string]string{}
	maps.Copy(env, e.place.Env)
	env["HOME"] = e.place.Home
	var merged strings.Builder
	exit, err := shell.Run(ctx, shell.Job{FS: e.place.FS, Dir: dir, Env: env, Stubs: e.stubs, Script: line, Stdout: &merged, Stderr: &merged})
	if err != nil {
		return output{}, fmt.Errorf("shell: %w", err)
	}
	text := lastLines(strings.TrimRight(merged.String(), "\n"))
	if exit != 0 {
		text = strings.TrimPrefix(fmt.Sprintf("%s\nexit status %d", text, exit), "\n")
	}
	return output{text: cmp.Or(text, "(no output)"), payload: text}, nil
}

// lastLines keeps as much of the end of text as the model is sent.
func lastLines(text string) string {
	if len(text) <= maxOutputBytes && strings.Count(text, "\n") < maxOutputLines {
		return text
	}
	lines := strings.Split(strings.ToValidUTF8(text[max(len(text)-maxOutputBytes, 0):], ""), "\n")
	return "...output truncated...\n" + strings.Join(lines[max(len(lines)-maxOutputLines, 0):], "\n")
}

// unique drops the repeats from items, keeping each one's first place.
func unique(items []string) []string {
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
