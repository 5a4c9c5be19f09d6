package engine

import (
	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/shell"
	"github.com/skillsim/skillsim/internal/skills"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

// These aliases let other modules name every type of the engine's API.
type (
	// An FS is a file system addressed by absolute, slash-separated paths.
	FS = vfs.FS
	// A Dir is an FS confined to one real directory.
	Dir = vfs.Dir
	// A Stub is what an external program answers in place of being run.
	Stub = shell.Stub

	// A Pos is a file and line.
	Pos = source.Pos
	// A Problem is a fault in a user's file, with its position and the next step.
	Problem = source.Error

	// An Effect is [Allow], [Ask] or [Deny].
	Effect = permission.Effect
	// A Rule gives an effect to an action on the resources that match a pattern.
	Rule = permission.Rule
	// A Layer is where a rule comes from.
	Layer = permission.Layer
	// A Decision is the answer for one resource, with the rules behind it.
	Decision = permission.Decision
	// A Basis is what had the last word in a decision.
	Basis = permission.Basis

	// An AgentMode is "primary", "subagent" or "all".
	AgentMode = config.AgentMode
	// A Skill is a loaded skill.
	Skill = skills.Skill
	// A SkippedSkill is a would-be skill that was not loaded.
	SkippedSkill = skills.Skipped
	// A SkipCause is why a skill was not loaded.
	SkipCause = skills.Cause
)

// The effects.
const (
	Allow = permission.Allow
	Ask   = permission.Ask
	Deny  = permission.Deny
)

// OpenDir returns the real directory hostDir as seen at the path mount. A path
// or link that leaves it leads to nothing.
func OpenDir(hostDir, mount string) (*Dir, error) { return vfs.OpenDir(hostDir, mount) }
