// Package config reads an agent's configuration: opencode.json and .jsonc
// files, and agents written in Markdown. Every rule keeps its file and line.
package config

import (
	"slices"

	"github.com/skillsim/skillsim/internal/document"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
)

// A Policy is how config files are read and combined.
type Policy struct {
	// DeepMerge merges the files' maps key by key; otherwise their rules are listed one after another.
	DeepMerge bool
	// Lists accepts "permissions" and "policies", and prefers the newer keys to the older.
	Lists bool
	// DropInvalid leaves out an invalid entry, which is otherwise an error.
	DropInvalid bool
	// IntegerKeysFirst reorders a map's keys as a JavaScript object does.
	IntegerKeysFirst bool
	// ToolsOffWins makes "tools: {name: false}" beat the other rules of its layer.
	ToolsOffWins bool
	// HomeInAnyPattern expands "~/" for every action, not only those on files.
	HomeInAnyPattern bool
	// KeepBrokenAgents loads an agent whose frontmatter cannot be read without it,
	// unless the repair of unquoted colons rewrote it.
	KeepBrokenAgents bool
	// InlineMaps says what the repair of unquoted colons does to an agent's "permission: {edit: deny}".
	InlineMaps document.InlineMaps
	// DisableForgets makes a later definition of a disabled agent start from nothing.
	DisableForgets bool
}

// A Config is all the files combined.
type Config struct {
	Rules        []permission.Rule
	Agents       []Agent
	DefaultAgent Value
	ModeGroups   [][]Value
	SkillPaths   []Value
	// Policies hold for every agent, and the last that matches wins.
	Policies         []permission.Rule
	Instructions     []string
	ContinueOnReject bool
	PrimaryTools     []Value // actions that no subagent has
	Compaction       Compaction
	// These are nil if not given.
	SubagentDepth, MaxOutputLines, MaxOutputBytes *int

	// Problems are the parts that were left out, and why.
	Problems []*source.Error
}

// The actions of [Config.Policies].
const (
	UseSkill = "skill.use" // on a skill's ID
	UseTool  = "tool.use"  // on "ACTION:RESOURCE"
)

// Forbids returns the policy that denies an action on a resource, if one does.
func (c *Config) Forbids(action, resource string) (permission.Rule, bool) {
	for _, policy := range slices.Backward(c.Policies) {
		if policy.Action == action && permission.UTF16.Match(policy.Pattern, resource) {
			return policy, policy.Effect == permission.Deny
		}
	}
	return permission.Rule{}, false
}

// A Value is a string and where it was written.
type Value struct {
	Text    string
	Written string // Text with its {env:} and {file:} references, for messages
	Pos     source.Pos
}

// An AgentMode says how an agent may be used.
type AgentMode string

// The agent modes.
const (
	Primary  AgentMode = "primary"
	Subagent AgentMode = "subagent"
	Both     AgentMode = "all"
)

// An Agent is a custom agent, or changes to a built-in one.
type Agent struct {
	Name        string
	Pos         source.Pos
	Description string
	Prompt      string
	Mode        AgentMode // empty if not given
	Hidden      bool
	Disabled    bool
	Steps       *int // requests in a turn; nil for any number
	Replaces    bool // it keeps nothing of a built-in agent of its name
	Rules       []permission.Rule
}

// Compaction holds the settings of pruning and summaries. Nil means not given.
type Compaction struct {
	Auto          *bool
	Prune         *bool
	Buffer        *int // tokens left free in the window
	BufferPercent *int
	KeepTokens    *int // recent history that outlives a summary
	KeepTurns     *int
}
