package engine

import (
	"context"
	"path"
	"strings"
)

// maxEditedSize keeps replaceAll from multiplying a file beyond reason.
const maxEditedSize = 64 << 20

func (e *Engine) prepareWrite(s *session, arguments string) (operation, error) {
	var args struct{ Path, Content required }
	if err := decode(arguments, &args, &args.Path, &args.Content); err != nil {
		return operation{}, err
	}
	name := e.abs(args.Path.text)
	return operation{
		checks: e.checkFile(s.agent, "edit", name),
		run:    func(context.Context) (output, error) { return e.writeFile(name, args.Content.text) },
	}, nil
}

func (e *Engine) writeFile(name, content string) (output, error) {
	err := e.place.FS.MkdirAll(path.Dir(name))
	if err == nil {
		err = e.place.FS.WriteFile(name, []byte(content))
	}
	if err != nil {
		return output{}, failure("%v", err)
	}
	return output{text: "Wrote file successfully."}, nil
}

type editArguments struct {
	Path, OldString, NewString required
	ReplaceAll                 bool
}

func (e *Engine) prepareEdit(s *session, arguments string) (operation, error) {
	var args editArguments
	if err := decode(arguments, &args, &args.Path, &args.OldString, &args.NewString); err != nil {
		return operation{}, err
	}
	if args.OldString.text == args.NewString.text {
		return operation{}, failure("No changes to apply: oldString and newString are identical.")
	}
	name := e.abs(args.Path.text)
	checks := e.checkFile(s.agent, "edit", name)
	if e.profile.editMatchesFirst {
		checks[len(checks)-1].unless = func() error {
			_, err := e.edited(name, args)
			return err
		}
	}
	return operation{checks, func(context.Context) (output, error) {
		content, err := e.edited(name, args)
		if err != nil {
			return output{}, err
		}
		return e.writeFile(name, content)
	}}, nil
}

// edited returns what the file holds after the edit. Its line endings stay as they are.
func (e *Engine) edited(name string, args editArguments) (string, error) {
	before, after := args.OldString.text, args.NewString.text
	if before == "" {
		if e.place.Exists(name) {
			return "", failure("oldString is empty, but %s exists. Use write to replace it.", name)
		}
		return after, nil
	}
	data, err := e.place.FS.ReadFile(name)
	if err != nil {
		return "", fileFailure(name, err)
	}
	content := string(data)
	if strings.Contains(content, "\r\n") {
		toCRLF := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		before, after = toCRLF.Replace(before), toCRLF.Replace(after)
	}
	switch n := strings.Count(content, before); {
	case n == 0:
		return "", failure("Could not find oldString in %s.", name)
	case n > 1 && !args.ReplaceAll:
		return "", failure("Found %d matches for oldString in %s. Give more context, or set replaceAll.", n, name)
	case n*len(after) > maxEditedSize:
		return "", failure("The edit would make %s larger than %d MiB.", name, maxEditedSize>>20)
	}
	return strings.ReplaceAll(content, before, after), nil
}
