package engine

import (
	"context"
	"path"
	"strings"

	"github.com/skillsim/skillsim/internal/edit"
)

func (e *Engine) prepareWrite(s *session, args *arguments) (operation, error) {
	name, content := e.abs(args.text("path")), args.text("content")
	checks := e.checkFile(s.agent, "edit", name)
	checks[len(checks)-1].unless = func() error {
		if e.place.IsDir(name) {
			return failure("Path is a directory, not a file: %s", name)
		}
		return nil
	}
	return operation{checks, func(context.Context) (output, error) { return e.writeFile(name, content) }}, args.err
}

// writeFile keeps the byte order mark of a file that has one.
func (e *Engine) writeFile(name, content string) (output, error) {
	old, _ := e.place.FS.ReadFile(name) // it need not exist
	if strings.HasPrefix(string(old), byteOrderMark) {
		content = byteOrderMark + strings.TrimPrefix(content, byteOrderMark)
	}
	err := e.place.FS.MkdirAll(path.Dir(name))
	if err == nil {
		err = e.place.FS.WriteFile(name, []byte(content))
	}
	if err != nil {
		return output{}, failure("%v", err)
	}
	return output{text: "Wrote file successfully."}, nil
}

func (e *Engine) prepareEdit(s *session, args *arguments) (operation, error) {
	name := e.abs(args.text("path"))
	change := edit.Change{Old: args.text("oldString"), New: args.text("newString")}
	change.All, _ = optional[bool](args, "replaceAll")
	change.Dollars = change.All && e.profile.editReadsDollars
	switch {
	case args.err != nil:
		return operation{}, args.err
	case change.Old == change.New:
		return operation{}, failure("No changes to apply: oldString and newString are identical.")
	case change.Old == "" && !e.profile.editCreates:
		return operation{}, failure("oldString is empty. Use write to make or replace a file.")
	}
	var content string
	var mismatch error
	checks := e.checkFile(s.agent, "edit", name)
	checks[len(checks)-1].unless = func() (err error) {
		if content, mismatch, err = e.edited(name, change); err == nil && e.profile.editMatchesFirst {
			return mismatch
		}
		return err
	}
	return operation{checks, func(context.Context) (output, error) {
		if mismatch != nil {
			return output{}, mismatch
		}
		return e.writeFile(name, content)
	}}, nil
}

// edited returns what a file holds after a change, or why the change does not fit it, or what is wrong with the file.
func (e *Engine) edited(name string, change edit.Change) (content string, mismatch, err error) {
	if change.Old == "" {
		if e.place.Exists(name) {
			return "", nil, failure("oldString is empty, but %s exists. Use write to replace it.", name)
		}
		return change.New, nil, nil
	}
	data, err := e.place.FS.ReadFile(name)
	if err != nil {
		return "", nil, fileFailure(name, err)
	}
	content, err = change.Apply(strings.TrimPrefix(string(data), byteOrderMark), e.profile.editMatching)
	if err != nil {
		return "", failure("Cannot edit %s: %v.", name, err), nil
	}
	return content, nil, nil
}
