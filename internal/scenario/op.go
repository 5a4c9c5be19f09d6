package scenario

import (
	"regexp"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/shell"
)

// An Op is what a step does: a value of one of the types in this file, each of
// which is named after its command.
type Op interface{ isOp() }

type op struct{}

func (op) isOp() {}

type (
	// Profile lists the profiles to run under.
	Profile struct {
		op
		Names []string
	}
	// Set changes a behaviour.
	Set struct {
		op
		Behaviour, Value string
	}
	// Use copies a fixture. An empty Dest is the project.
	Use struct {
		op
		Fixture, Dest string
	}
	// NoGit leaves the project without a repository.
	NoGit struct{ op }
	// Git makes a repository, or a linked worktree of the project's.
	Git struct {
		op
		Dir      string
		Worktree bool
	}
	// Cd says where the agent starts.
	Cd struct {
		op
		Dir string
	}
	// Env sets variables of the agent's environment.
	Env struct {
		op
		Vars map[string]string
	}
	// Limit sets the model's window. A zero field stays as it is.
	Limit struct {
		op
		engine.Limit
	}

	// Symlink makes a link.
	Symlink struct {
		op
		Link, Target string
	}
	// Put writes Data to a file, Repeat times over.
	Put struct {
		op
		Path, Data string
		Repeat     int
	}
	// Fill writes a file of filler.
	Fill struct {
		op
		Path  string
		Bytes int
	}
	// Dir makes a directory.
	Dir struct {
		op
		Path string
	}
	// Remove deletes a file or tree.
	Remove struct {
		op
		Path string
	}
	// Stub gives an external program's answer.
	Stub struct {
		op
		shell.Stub
	}
	// Hook adds an evaluation hook.
	Hook struct {
		op
		Action, Pattern string
		Effect          permission.Effect
	}
	// Answer says how prompts are answered.
	Answer struct {
		op
		engine.Reply
	}
	// Summary says how requests for a summary are answered.
	Summary struct {
		op
		Text string
	}
	// Usage gives the next response's token counts. A nil count is estimated.
	Usage struct {
		op
		Input, Output *int
	}
	// Checkpoint marks where a recording holds.
	Checkpoint struct{ op }
	// KnownBug marks the next assertion as one that does not hold yet.
	KnownBug struct {
		op
		Reason string
	}

	// User sends a message.
	User struct {
		op
		Text string
	}
	// Agent picks a mode as the user does.
	Agent struct {
		op
		Name string
	}
	// Switch picks a mode as the system does.
	Switch struct {
		op
		Name string
	}
	// Tab cycles through the modes.
	Tab struct {
		op
		Back bool
	}
	// New starts a session.
	New struct{ op }
	// Resume reopens a session.
	Resume struct {
		op
		Session int
	}
	// Compact asks for a summary. An empty Summary is the one in force.
	Compact struct {
		op
		Summary string
	}

	// Call calls a tool; with Also, in the same response as the call before.
	Call struct {
		op
		Tool string
		Args event.Args
		JSON string // the arguments as the model sends them
		Also bool
	}
	// Say ends the turn.
	Say struct {
		op
		Text string
	}
	// Fail refuses a request.
	Fail struct {
		op
		Err engine.ProviderError
	}

	// Asked looks for a permission request.
	Asked struct {
		op
		Action, Pattern string
	}
	// Result looks for a call's result. A nil Text matches any.
	Result struct {
		op
		Status event.Status
		Text   *regexp.Regexp
	}
	// Toast looks for a toast. An empty Text matches any.
	Toast struct {
		op
		Text string
	}
	// Emitted looks for an event of any kind. A nil Text matches any.
	Emitted struct {
		op
		Kind event.Kind
		Text *regexp.Regexp
	}
	// Listed looks for a skill in the latest request.
	Listed struct {
		op
		Skill string
	}
	// Offered looks for a tool in the latest request.
	Offered struct {
		op
		Tool string
	}
	// Sent searches the latest request.
	Sent struct {
		op
		Text *regexp.Regexp
	}
	// Decides asks the rules. An empty Agent is the running one.
	Decides struct {
		op
		Action, Resource, Agent string
		Effect                  permission.Effect
	}
	// Mode checks the current mode.
	Mode struct {
		op
		Name string
	}
	// FileHas is the file command: it checks a file. A nil Text matches any.
	FileHas struct {
		op
		Path string
		Text *regexp.Regexp
	}
	// Stable checks that the session's requests kept their prefix.
	Stable struct {
		op
		History bool
	}
)
