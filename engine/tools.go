package engine

import (
	"context"
	"errors"
	"io/fs"
	"strings"
)

// A tool is something the model can call.
type tool struct {
	ToolSpec
	action string // what rules call it
	// prepare works out what a call would do, and changes nothing.
	prepare func(e *Engine, s *session, args *arguments) (operation, error)
}

// An operation is a call that may run once it has passed its checks.
type operation struct {
	checks []check
	run    func(ctx context.Context) (output, error)
}

// standIns returns the profile's tools that are not modelled. They only stand in
// the list, where a provider's cache notices when they come and go.
func (e *Engine) standIns() []tool {
	var all []tool
	for name := range strings.SplitSeq(e.profile.otherTools, "+") {
		if name != "none" {
			all = append(all, tool{ToolSpec: ToolSpec{name, "Not available here.", `{"type":"object"}`}, action: name})
		}
	}
	return all
}

func mayWrite(c ToolCall) bool { return c.Name == "write" || c.Name == "edit" || c.Name == "shell" }

// tools returns the tools that run, by name.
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

func fileFailure(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return failure("File not found: %s", name)
	}
	return failure("%v", err)
}

func lookupTool(name string) (tool, bool) {
	for _, t := range tools() {
		if t.Name == name {
			return t, true
		}
	}
	return tool{}, false
}
