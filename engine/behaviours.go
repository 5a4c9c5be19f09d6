package engine

import "slices"

// behaviours is the one table of what differs between the profiles. Each row
// gives the values of reference, opencode-1 and opencode-2.
func (p *Profile) behaviours() []binding {
	return slices.Concat(p.ruleBehaviours(), p.configBehaviours(), p.skillBehaviours(),
		p.toolBehaviours(), p.shellBehaviours(), p.turnBehaviours(), p.agentBehaviours(), p.compactionBehaviours())
}

func (p *Profile) toolBehaviours() []binding {
	return []binding{
		enum(&p.otherTools, "other-tools", columns{"none", "question+todowrite+webfetch", "question+webfetch+websearch"},
			"Tools that are offered but not modelled. An agent that lacks one has another prefix."),
		flag(&p.repairsArguments, "argument-types", "repaired", columns{"strict", "strict", "repaired"},
			"Whether a number or boolean may come as a string, and null for an argument that is left out."),
		flag(&p.resolvesDirectory, "linked-directory", "resolved", columns{"resolved", "resolved", "kept"},
			"A working directory that is entered through a link. Once it is resolved, paths through the link are outside."),
		flag(&p.expandsTilde, "tilde-in-paths", "home", columns{"literal", "literal", "home"},
			"What ~/ means in a tool's path argument."),
		flag(&p.guessesBinary, "binary-files", "guessed", columns{"guessed", "guessed", "nul"},
			"read refuses a file with a NUL byte, or also guesses from its extension and its control characters."),
		flag(&p.capsReads, "read-limit", "capped", columns{"as-given", "as-given", "capped"},
			"Whether a limit of 0 or above 2000 lines is taken as 2000."),
		flag(&p.readsSmallRaw, "read-small-files", "raw", columns{"paged", "paged", "raw"},
			"A raw read of up to 50 KiB, with no offset or limit, returns every line and keeps carriage returns."),
		flag(&p.directoriesFirst, "read-directory", "directories-first", columns{"by-name", "by-name", "directories-first"},
			"The order of a directory's entries. Only by-name marks a link to a directory as one."),
		enum(&p.editMatching, "edit-matching", columns{"loose", "loose", "typographic"},
			"What oldString may get wrong: white space, escapes and the middle of a block; or quotes, dashes and the ends of lines."),
		flag(&p.editMatchesFirst, "edit-mismatch", "before-ask", columns{"before-ask", "before-ask", "after-ask"},
			"When an edit whose oldString is not found fails."),
		flag(&p.editCreates, "edit-empty", "creates", columns{"creates", "creates", "error"},
			"What an empty oldString does for a file that does not exist."),
		flag(&p.editReadsDollars, "edit-dollars", "patterns", columns{"literal", "patterns", "literal"},
			"Whether replaceAll reads $$ and $& in newString as a dollar sign and the match."),
		enum(&p.globHidden, "glob-hidden", columns{"if-matched", "if-matched", "never"},
			"When glob lists or enters a name that starts with a dot."),
		flag(&p.grepsSiblings, "grep-file", "directory", columns{"file", "directory", "file"},
			"What grep searches when its path is a file."),
		flag(&p.searchesAskOutsideFirst, "search-checks", "directory-first", columns{"pattern-first", "pattern-first", "directory-first"},
			"The order in which glob and grep check their pattern and a directory outside the project."),
		flag(&p.matchesRace, "many-matches", "race", columns{"first", "race", "race"},
			"Of 100 matches or more the first are shown, or any may be."),
		flag(&p.cutsSkills, "long-skills", "cut", columns{"whole", "cut", "cut"},
			"Whether a skill past the limits on output loses its end, and its base directory with it."),
	}
}

func (p *Profile) shellBehaviours() []binding {
	s := &p.shell
	return []binding{
		enum(&s.Skips, "shell-skips", columns{"nothing", "syntax", "declarations"},
			"Commands that no rule sees: export, unset and their like (declarations), or also [ ] and a redirect alone (syntax)."),
		flag(&p.shellRepeats, "shell-repeats", "each", columns{"once", "once", "each"},
			"How often a request names a command that the line repeats."),
		flag(&s.LosesRedirects, "shell-list-redirect", "lost", columns{"kept", "lost", "kept"},
			"Whether rules see the redirects of a command that follows &&, || or |."),
		flag(&s.LosesHeredocs, "shell-piped-heredoc", "lost", columns{"kept", "kept", "lost"},
			"Whether rules see the body of a here-document whose line goes on after its command."),
		flag(&s.TimeIsProgram, "shell-time", "program", columns{"keyword", "program", "program"},
			"Whether rules see the command that is timed, or time with arguments."),
		flag(&s.SavesLiterals, "shell-subcommand", "next-literal", columns{"next-word", "next-literal", "next-word"},
			"Whether always passes over numbers and variables to find a program's subcommand."),
		flag(&s.ChecksFiles, "shell-paths", "file-commands", columns{"file-commands", "file-commands", "cd"},
			"Whose arguments are checked as external_directory: cd, cat, cp, mv, rm, mkdir, touch, chmod and chown; or cd alone, which is a command where its target is unknown."),
		flag(&s.KeepsEscapes, "shell-path-escapes", "kept", columns{"removed", "kept", "removed"},
			"Whether a path that is checked still holds its backslashes and inner quotes."),
		flag(&s.Refuses, "shell-unreadable", "refused", columns{"checked", "checked", "refused"},
			"A line with a syntax error or an alias is checked like any other, or fails unchecked."),
		flag(&p.tailsByBytes, "shell-tail", "bytes", columns{"lines", "lines", "bytes"},
			"Whether the end that is kept of long output starts with a whole line."),
	}
}

func (p *Profile) turnBehaviours() []binding {
	return []binding{
		flag(&p.asksOnRepeats, "doom-loop", "on", columns{"on", "on", "off"},
			"Whether the third identical call in one response is checked as doom_loop."),
		flag(&p.pinsInstructions, "instructions", "pinned", columns{"current", "current", "pinned"},
			"Whether the system prompt follows a change of AGENTS.md in mid-session."),
		flag(&p.sharesFeedback, "reject-message", "all-calls", columns{"all-calls", "one-call", "all-calls"},
			"Whether a rejection's message goes to the response's other requests too. Without it they end the turn."),
		flag(&p.lastStepEnds, "last-step", "ends", columns{"ends", "warns", "ends"},
			"At the last of an agent's steps the model is warned, or its calls also fail and the turn ends."),
		flag(&p.retriesLonger, "retries", "10", columns{"5", "5", "10"},
			"How often a request is repeated while the provider is busy or broken."),
	}
}

func (p *Profile) agentBehaviours() []binding {
	return []binding{
		flag(&p.stickyModes, "sticky-modes", "on", columns{"on", "off", "off"},
			"Whether a session with messages is locked to its mode's group."),
		enum(&p.planTools, "plan-tools", columns{"group", "none", "none"},
			"build and plan are offered both plan tools, neither, or (split) only the one that leaves the mode.", "split"),
		flag(&p.readsPlanFlag, "plan-experiment", "read", columns{"ignored", "read", "ignored"},
			"Whether OPENCODE_EXPERIMENTAL_PLAN_MODE offers plan_exit where there are no plan tools."),
		flag(&p.customArePrimary, "agent-mode", "primary", columns{"all", "all", "primary"},
			"The mode of a custom agent that gives none."),
		flag(&p.delegatesToAny, "delegate-to", "any", columns{"subagents", "any", "subagents"},
			"Whether a primary agent can be called as a subagent."),
		flag(&p.findsSubagentFirst, "unknown-subagent", "before-ask", columns{"after-ask", "after-ask", "before-ask"},
			"When a call for an agent that cannot be called fails."),
		flag(&p.alwaysSavesAllAgents, "always-saves-subagent", "everything", columns{"agent", "everything", "agent"},
			"What always approves for a subagent: that one, or *."),
		flag(&p.nestingNeedsRule, "nested-subagents", "by-name", columns{"by-name", "by-name", "by-any-rule"},
			"Whether a subagent is offered the subagent tool only under a rule that names it."),
		enum(&p.subagentList, "subagent-list", columns{"none", "permitted", "visible"},
			"Whom the subagent tool's description lists: nobody, so that it never changes; those the agent may call; or of those the ones not hidden."),
	}
}

func (p *Profile) compactionBehaviours() []binding {
	return []binding{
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
		flag(&p.summarisesNothing, "summary-of-nothing", "made", columns{"refused", "made", "refused"},
			"compact in a session with no new messages."),
		flag(&p.repeatsOnOverflow, "overflow", "repeat", columns{"once", "repeat", "once"},
			"When the provider says a request is too large, one summary is tried; or the user's message is repeated after each of several."),
	}
}
