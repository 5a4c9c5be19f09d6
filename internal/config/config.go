// Package config reads an agent's configuration: opencode.json and .jsonc
// files, and agents written in Markdown. Every rule keeps its file and line.
package config

import (
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
)

// A Policy is how config files are found, read and combined.
type Policy struct {
	Search layout.Search
	// DeepMerge merges the files' maps key by key; otherwise their rules are listed one after another.
	DeepMerge bool
	// Lists accepts the newer forms: "permissions", "agents", "policies" and a list of "skills".
	Lists bool
	// DropInvalid leaves out an invalid entry, which is otherwise an error.
	DropInvalid bool
	// IntegerKeysFirst reorders a map's keys as a JavaScript object does.
	IntegerKeysFirst bool
	// ToolsOffWins makes "tools: {name: false}" beat the other rules of its layer.
	ToolsOffWins bool
	// HomeInAnyPattern expands "~/" for every action, not only those on files.
	HomeInAnyPattern bool
	// KeepBrokenAgents loads an agent whose frontmatter cannot be read, without it.
	KeepBrokenAgents bool
}

// A Config is all the files combined.
type Config struct {
	Rules        []permission.Rule
	Agents       []Agent
	DefaultAgent Value
	ModeGroups   [][]Value
	SkillPaths   []Value
	// SkillPolicies are rules that remove a skill for every agent.
	SkillPolicies    []permission.Rule
	Instructions     []string
	ContinueOnReject bool
	Compaction       Compaction
	// These are nil if not given.
	SubagentDepth, MaxOutputLines, MaxOutputBytes *int

	// Problems are the parts that were left out, and why.
	Problems []*source.Error
}

// A Value is a string and where it was written.
type Value struct {
	Text string
	Pos  source.Pos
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
