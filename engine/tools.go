package engine

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
)

// A tool is something the model can call.
type tool struct {
	ToolSpec
	action string // what rules call it
	// prepare works out what a call would do, and changes nothing.
	prepare func(e *Engine, s *session, arguments string) (operation, error)
}

// An operation is a call that may run once it has passed its checks.
type operation struct {
	checks []check
	run    func(ctx context.Context) (output, error)
}

type output struct {
	text    string // for the model
	payload string
	skill   string // the ID of the skill that text holds
}

// tools returns every tool, by name. No description depends on the agent, so
// that a change of mode keeps the provider's prefix cache.
func tools() [10]tool {
	const (
		object = `{"type":"object","properties":{`
		text   = `{"type":"string"}`
		number = `{"type":"integer"}`
	)
	return [...]tool{
		{ToolSpec{"edit", "Replace text in a file. oldString must occur once, unless replaceAll is set.",
			object + `"path":` + text + `,"oldString":` + text + `,"newString":` + text + `,"replaceAll":{"type":"boolean"}},"required":["path","oldString","newString"]}`},
			"edit", (*Engine).prepareEdit},
		{ToolSpec{"glob", "Find files whose names match a glob.",
			object + `"pattern":` + text + `,"path":` + text + `},"required":["pattern"]}`},
			"glob", (*Engine).prepareGlob},
		{ToolSpec{"grep", "Find lines that match a regular expression.",
			object + `"pattern":` + text + `,"path":` + text + `,"include":` + text + `},"required":["pattern"]}`},
			"grep", (*Engine).prepareGrep},
		{ToolSpec{"plan_enter", "Switch to plan mode.", object + `}}`},
			"plan_enter", (*Engine).preparePlanEnter},
		{ToolSpec{"plan_exit", "Leave plan mode for build mode.", object + `}}`},
			"plan_exit", (*Engine).preparePlanExit},
		{ToolSpec{"read", "Read a file's lines, or list a directory.",
			object + `"path":` + text + `,"offset":` + number + `,"limit":` + number + `},"required":["path"]}`},
			"read", (*Engine).prepareRead},
		{ToolSpec{"shell", "Run a shell command line.",
			object + `"command":` + text + `,"workdir":` + text + `},"required":["command"]}`},
			"shell", (*Engine).prepareShell},
		{ToolSpec{"skill", "Load a skill's instructions by its ID.",
			object + `"id":` + text + `},"required":["id"]}`},
			"skill", (*Engine).prepareSkill},
		{ToolSpec{"subagent", "Hand a task to another agent, such as general or explore. It sees only the prompt.",
			object + `"agent":` + text + `,"prompt":` + text + `},"required":["agent","prompt"]}`},
			"subagent", (*Engine).prepareSubagent},
		{ToolSpec{"write", "Create or overwrite a file.",
			object + `"path":` + text + `,"content":` + text + `},"required":["path","content"]}`},
			"edit", (*Engine).prepareWrite},
	}
}

// A required is a string argument that a call must give, though it may be empty.
type required struct {
	text  string
	given bool
}

func (r *required) UnmarshalText(text []byte) error {
	*r = required{string(text), true}
	return nil
}

// decode reads a call's arguments into args, whose required fields are listed after it.
func decode[T any](arguments string, args *T, needed ...*required) error {
	if err := json.Unmarshal([]byte(arguments), args); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return failure("Invalid arguments: %s has the wrong type.", mismatch.Field)
		}
		return failure("Invalid arguments: they are not a JSON object.")
	}
	for _, arg := range needed {
		if !arg.given {
			return failure("Invalid arguments: a required one is missing. See the tool's schema.")
		}
	}
	return nil
}

func fileFailure(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return failure("File not found: %s", name)
	}
	return failure("%v", err)
}

// shorten cuts text to at most limit characters, and marks the cut.
func shorten(text string, limit int, marker string) string {
	if len(text) <= limit {
		return text
	}
	for i := range text {
		if limit == 0 {
			return text[:i] + marker
		}
		limit--
	}
	return text
}

// splitLines returns the lines of text without their endings.
func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}
