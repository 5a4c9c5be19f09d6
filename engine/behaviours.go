package engine

import "slices"

// behaviours is the one table of what differs between the profiles. Each row
// gives the values of reference, opencode-1 and opencode-2.
func (p *Profile) behaviours() []binding {
	return slices.Concat(p.ruleBehaviours(), p.configBehaviours(), p.skillBehaviours(), p.toolBehaviours(), p.sessionBehaviours())
}

func (p *Profile) toolBehaviours() []binding {
	return []binding{
		flag(&p.expandsTilde, "tilde-in-paths", "home", columns{"literal", "literal", "home"},
			"What ~/ means in a tool's path argument."),
		flag(&p.editMatchesFirst, "edit-mismatch", "before-ask", columns{"before-ask", "before-ask", "after-ask"},
			"When an edit whose oldString is not found fails."),
		flag(&p.asksOnRepeats, "doom-loop", "on", columns{"on", "on", "off"},
			"Whether the third identical call in one response is checked as doom_loop."),
		flag(&p.shellRepeats, "shell-repeats", "each", columns{"once", "once", "each"},
			"How often a request names a command that the line repeats."),
		flag(&p.shellLosesRedirect, "shell-list-redirect", "lost", columns{"kept", "lost", "lost"},
			"Whether rules see the redirect of the last command in a list or pipeline."),
		flag(&p.shellChecksFiles, "shell-paths", "file-commands", columns{"file-commands", "file-commands", "cd"},
			"Whose arguments are checked as external_directory: cd, cat, cp, mv, rm, mkdir, touch, chmod and chown, or cd alone."),
	}
}

func (p *Profile) sessionBehaviours() []binding {
	return []binding{
		flag(&p.stickyModes, "sticky-modes", "on", columns{"on", "off", "off"},
			"Whether a session with messages is locked to its mode's group."),
		enum(&p.planTools, "plan-tools", columns{"group", "none", "none"},
			"build and plan are offered both plan tools, neither, or (split) only the one that leaves the mode.", "split"),
		flag(&p.customArePrimary, "agent-mode", "primary", columns{"all", "all", "primary"},
			"The mode of a custom agent that gives none."),
		flag(&p.delegatesToAny, "delegate-to", "any", columns{"subagents", "any", "subagents"},
			"Whether a primary agent can be called as a subagent."),
		enum(&p.keepSkills, "keep-skills", columns{"on", "through-pruning", "off"},
			"Loaded skills outlive pruning and summaries, pruning alone, or neither."),
		enum(&p.pruning, "pruning", columns{"on", "opt-in", "off"},
			"Whether old tool results are cleared: by default, with compaction.prune, or never."),
		flag(&p.summarisesEarly, "summary-trigger", "before-request", columns{"after-response", "after-response", "before-request"},
			"The window is full when reported usage leaves no room for output, or when it and the newer messages reach a margin of 15%."),
		enum(&p.summaryKeeps, "summary-keeps", columns{"nothing", "tail", "digest"},
			"What follows a summary: nothing, the latest messages whole, or the latest turns as text with results cut short."),
		flag(&p.summaryContinues, "summary-after-answer", "continue", columns{"stop", "continue", "stop"},
			"Whether the model is asked to go on when its final answer filled the window."),
	}
}
