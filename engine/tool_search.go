package engine

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/skillsim/skillsim/internal/search"
)

func (e *Engine) prepareGlob(_ *session, args *arguments) (operation, error) {
	root, _ := optional[string](args, "path")
	query := search.Query{Root: e.abs(root), Glob: args.text("pattern"), Hidden: e.profile.globHidden}
	needsDirectory := func() error {
		if e.place.Exists(query.Root) && !e.place.IsDir(query.Root) {
			return failure("glob needs a directory, and %s is not one", query.Root)
		}
		return nil
	}
	checks := e.checkSearch("glob", query.Glob, query.Root)
	if last := &checks[len(checks)-1]; last.action == actionExternal {
		last.unless = needsDirectory
	}
	return operation{checks, func(ctx context.Context) (output, error) {
		if err := needsDirectory(); err != nil {
			return output{}, err
		}
		files, err := query.Files(ctx, e.place.FS)
		return e.matchList(ctx, query.Root, files, err)
	}}, args.err
}

func (e *Engine) prepareGrep(_ *session, args *arguments) (operation, error) {
	pattern := args.text("pattern")
	root, _ := optional[string](args, "path")
	query := search.Query{Root: e.abs(root), Hidden: search.Always}
	query.Glob, _ = optional[string](args, "include")
	if pattern == "" {
		args.fail("pattern is empty")
	}
	return operation{e.checkSearch("grep", pattern, e.directoryOf(query.Root)), func(ctx context.Context) (output, error) {
		re, err := search.Compile(pattern)
		if err != nil {
			return output{}, failure("%v", err)
		}
		if e.profile.grepsSiblings && !e.place.IsDir(query.Root) {
			query.Root = path.Dir(query.Root)
		}
		files, err := query.Files(ctx, e.place.FS)
		var matches []string
		for _, file := range files {
			if len(matches) <= search.MaxMatches && ctx.Err() == nil {
				matches = e.grepFile(matches, file, re)
			}
		}
		return e.matchList(ctx, query.Root, matches, err)
	}}, args.err
}

func (e *Engine) checkSearch(action, pattern, dir string) []check {
	own := e.checkOne(action, pattern)
	if e.profile.searchesAskOutsideFirst {
		return append(e.checkExternal(dir), own)
	}
	return append([]check{own}, e.checkExternal(dir)...)
}

// grepFile adds a file's matching lines, up to one more than are shown.
func (e *Engine) grepFile(matches []string, file string, pattern *regexp.Regexp) []string {
	data, err := e.place.FS.ReadFile(file)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return matches
	}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(data), byteOrderMark)) {
		number++
		// A carriage return is part of the line, so $ does not match before it.
		if line = strings.TrimSuffix(line, "\n"); len(matches) <= search.MaxMatches && pattern.MatchString(line) {
			matches = append(matches, fmt.Sprintf("%s:%d: %s", file, number, shorten(strings.TrimSuffix(line, "\r"), maxLineChars, "...")))
		}
	}
	return matches
}

// matchList turns the outcome of a search beneath root into a result.
func (e *Engine) matchList(ctx context.Context, root string, found []string, err error) (output, error) {
	switch {
	case ctx.Err() != nil:
		return output{}, ctx.Err()
	case err != nil:
		return output{}, fileFailure(root, err)
	case len(found) == 0:
		return output{text: "No matches found"}, nil
	}
	list := strings.Join(found[:min(len(found), search.MaxMatches)], "\n")
	out := output{text: list, payload: list}
	if len(found) > search.MaxMatches {
		out.text += "\n(There are more. Narrow the search.)"
	}
	if len(found) >= search.MaxMatches && e.profile.matchesRace {
		out.payload = search.Unpredictable
	}
	return out, nil
}
