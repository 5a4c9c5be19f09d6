package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/skillsim/skillsim/internal/search"
	"github.com/skillsim/skillsim/internal/source"
)

// maxMatches is how many files or lines a search reports.
const maxMatches = 100

type searchArguments struct {
	Pattern       required
	Path, Include string
}

func (e *Engine) prepareGlob(_ *session, arguments string) (operation, error) {
	return e.prepareSearch("glob", arguments, func(ctx context.Context, root string, args searchArguments) ([]string, error) {
		if e.place.Exists(root) && !e.place.IsDir(root) {
			return nil, failure("glob needs a directory, and %s is not one", root)
		}
		return search.Files(ctx, e.place, root, args.Pattern.text)
	})
}

func (e *Engine) prepareGrep(_ *session, arguments string) (operation, error) {
	return e.prepareSearch("grep", arguments, func(ctx context.Context, root string, args searchArguments) ([]string, error) {
		pattern, err := regexp.Compile(args.Pattern.text)
		if err != nil {
			return nil, err
		}
		files, err := search.Files(ctx, e.place, root, args.Include)
		var matches []string
		for _, file := range files {
			if len(matches) > maxMatches || ctx.Err() != nil {
				break
			}
			matches = append(matches, e.grepFile(file, pattern)...)
		}
		return matches, err
	})
}

func (e *Engine) grepFile(file string, pattern *regexp.Regexp) []string {
	data, err := e.place.FS.ReadFile(file)
	if err != nil || isBinary(data) {
		return nil
	}
	var matches []string
	for i, line := range splitLines(source.Text(data)) {
		if len(matches) <= maxMatches && pattern.MatchString(line) {
			matches = append(matches, fmt.Sprintf("%s:%d: %s", file, i+1, shorten(line, maxLineChars, "...")))
		}
	}
	return matches
}

type finder func(ctx context.Context, root string, args searchArguments) ([]string, error)

func (e *Engine) prepareSearch(action, arguments string, find finder) (operation, error) {
	var args searchArguments
	if err := decode(arguments, &args, &args.Pattern); err != nil {
		return operation{}, err
	}
	root := e.abs(args.Path)
	return operation{
		checks: append([]check{e.checkOne(action, args.Pattern.text)}, e.checkExternal(e.directoryOf(root))...),
		run: func(ctx context.Context) (output, error) {
			found, err := find(ctx, root, args)
			if ctx.Err() != nil {
				return output{}, ctx.Err()
			}
			if _, refused := errors.AsType[*refusal](err); refused {
				return output{}, err
			}
			if err != nil {
				return output{}, fileFailure(root, err)
			}
			return matchList(found), nil
		},
	}, nil
}

func matchList(found []string) output {
	if len(found) == 0 {
		return output{text: "No matches found"}
	}
	list := strings.Join(found[:min(len(found), maxMatches)], "\n")
	if len(found) > maxMatches {
		return output{text: list + "\n(There are more. Narrow the search.)", payload: list}
	}
	return output{text: list, payload: list}
}
