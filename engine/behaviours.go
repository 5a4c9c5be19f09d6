package engine

import "slices"

// behaviours is the one table of what differs between the profiles. Each row
// gives the values of reference, opencode-1 and opencode-2, then the manual's
// text: the subject, and a line "VALUE: what it does" for each value.
func (p *Profile) behaviours() []binding {
	return slices.Concat(p.ruleBehaviours(), p.configBehaviours(), p.skillBehaviours(),
		p.toolBehaviours(), p.shellBehaviours(), p.turnBehaviours(), p.agentBehaviours(), p.compactionBehaviours())
}

func (p *Profile) toolBehaviours() []binding {
	return []binding{
		enum(&p.otherTools, "other-tools", columns{"none", "question+todowrite+webfetch", "question+webfetch+websearch"},
			`Tools that are offered but not modelled. They matter because a switch to an agent that lacks one changes the tool list, which breaks the provider's cache.
			none: no such tools.
			question+todowrite+webfetch: these three, as in 1.x.
			question+webfetch+websearch: these three, as in 2.x.`),
		flag(&p.repairsArguments, "argument-types", "repaired", columns{"strict", "strict", "repaired"},
			`A number or boolean that the model sends as a string, or null for an optional argument.
			strict: the call fails.
			repaired: the string is converted, and null counts as left out.`),
		flag(&p.resolvesDirectory, "linked-directory", "resolved", columns{"resolved", "resolved", "kept"},
			`A working directory that is entered through a link.
			resolved: it becomes its real path, so paths through the link are outside the project.
			kept: it keeps the link's spelling.`),
		flag(&p.expandsTilde, "tilde-in-paths", "home", columns{"literal", "literal", "home"},
			`What a leading ~/ means in a tool's path argument.
			literal: a directory named ~, so write $HOME in a script.
			home: the home.`),
		flag(&p.guessesBinary, "binary-files", "guessed", columns{"guessed", "guessed", "nul"},
			`Which files read refuses as binary.
			guessed: those with a NUL byte, a binary format's extension or many control characters.
			nul: only those with a NUL byte.`),
		flag(&p.capsReads, "read-limit", "capped", columns{"as-given", "as-given", "capped"},
			`A read whose limit is 0, or above 2000 lines.
			as-given: that limit is used.
			capped: 2000 is used.`),
		flag(&p.readsSmallRaw, "read-small-files", "raw", columns{"paged", "paged", "raw"},
			`A read of a file of up to 50 KiB, with no offset or limit.
			paged: it returns up to 2000 lines, with CRLF turned into LF.
			raw: it returns every line, and keeps carriage returns.`),
		flag(&p.directoriesFirst, "read-directory", "directories-first", columns{"by-name", "by-name", "directories-first"},
			`How read lists a directory.
			by-name: sorted by name, with a link to a directory marked as a directory.
			directories-first: directories before files, with no such link marked.`),
		enum(&p.editMatching, "edit-matching", columns{"loose", "loose", "typographic"},
			`How oldString may differ from the file and still match.
			loose: in white space, in escapes and in the middle of a block.
			typographic: in quotes, in dashes and at the ends of lines.`),
		flag(&p.editMatchesFirst, "edit-mismatch", "before-ask", columns{"before-ask", "before-ask", "after-ask"},
			`When an edit fails if its oldString is not found.
			before-ask: before any prompt for the edit.
			after-ask: once the edit is permitted.`),
		flag(&p.editCreates, "edit-empty", "creates", columns{"creates", "creates", "error"},
			`An edit with an empty oldString, of a file that does not exist.
			creates: it makes the file.
			error: it fails.`),
		flag(&p.editReadsDollars, "edit-dollars", "patterns", columns{"literal", "patterns", "literal"},
			`What $$ and $& mean in newString under replaceAll.
			literal: themselves.
			patterns: one dollar sign, and the matched text.`),
		enum(&p.globHidden, "glob-hidden", columns{"if-matched", "if-matched", "never"},
			`When glob lists or enters a name that starts with a dot.
			if-matched: when the pattern matches it.
			never: not even then.`),
		flag(&p.grepsSiblings, "grep-file", "directory", columns{"file", "directory", "file"},
			`What grep searches when its path is a file.
			file: that file.
			directory: the whole directory that holds it.`),
		flag(&p.searchesAskOutsideFirst, "search-checks", "directory-first", columns{"pattern-first", "pattern-first", "directory-first"},
			`The order of the two checks when glob or grep searches outside the project.
			pattern-first: the pattern, then external_directory.
			directory-first: external_directory, then the pattern.`),
		flag(&p.matchesRace, "many-matches", "race", columns{"first", "race", "race"},
			`Which matches a search shows when it finds 100 or more.
			first: the first 100.
			race: any 100, so the transcript leaves them out.`),
		flag(&p.cutsSkills, "long-skills", "cut", columns{"whole", "cut", "cut"},
			`A skill that is longer than a tool's output may be.
			whole: it is loaded whole.
			cut: it loses its end, which names its base directory.`),
	}
}

func (p *Profile) shellBehaviours() []binding {
	s := &p.shell
	return []binding{
		enum(&s.Skips, "shell-skips", columns{"nothing", "syntax", "declarations"},
			`The commands in a shell line that no rule sees.
			nothing: every command is checked.
			syntax: export, unset and their like, [ ] tests, and a redirect that stands alone.
			declarations: export, unset and their like, unless they redirect.`),
		flag(&p.shellRepeats, "shell-repeats", "each", columns{"once", "once", "each"},
			`How often a prompt names a command that the line repeats.
			once: one time.
			each: as often as it occurs.`),
		flag(&s.LosesRedirects, "shell-list-redirect", "lost", columns{"kept", "lost", "kept"},
			`The redirects of a command that follows &&, || or |.
			kept: rules see them.
			lost: rules see the command without them.`),
		flag(&s.LosesHeredocs, "shell-piped-heredoc", "lost", columns{"kept", "kept", "lost"},
			`The body of a here-document whose line goes on after its command, as in cat <<EOF | wc.
			kept: rules see it.
			lost: rules see the command without it.`),
		flag(&s.TimeIsProgram, "shell-time", "program", columns{"keyword", "program", "program"},
			`What rules see of "time make".
			keyword: make.
			program: time make.`),
		flag(&s.SavesLiterals, "shell-subcommand", "next-literal", columns{"next-word", "next-literal", "next-word"},
			`Which word counts as a program's subcommand in the pattern that an "always" answer saves.
			next-word: the next one.
			next-literal: the next one that is not a number or a variable.`),
		flag(&s.ChecksFiles, "shell-paths", "file-commands", columns{"file-commands", "file-commands", "cd"},
			`The commands whose path arguments are checked as external_directory.
			file-commands: cd, cat, cp, mv, rm, mkdir, touch, chmod and chown.
			cd: cd alone. If its target cannot be told, it is checked as a shell command.`),
		flag(&s.KeepsEscapes, "shell-path-escapes", "kept", columns{"removed", "kept", "removed"},
			`Backslashes and inner quotes in a path that is checked.
			removed: they are taken out, as the shell would.
			kept: they stay in the path.`),
		flag(&s.Refuses, "shell-unreadable", "refused", columns{"checked", "checked", "refused"},
			`A shell line that has a syntax error or defines an alias.
			checked: it is checked like any other.
			refused: it fails before any rule is consulted.`),
		flag(&p.tailsByBytes, "shell-tail", "bytes", columns{"lines", "lines", "bytes"},
			`Where long shell output is cut. Its end is what is kept.
			lines: at the start of a line.
			bytes: at the byte limit, even within a line.`),
	}
}

func (p *Profile) turnBehaviours() []binding {
	return []binding{
		flag(&p.asksOnRepeats, "doom-loop", "on", columns{"on", "on", "off"},
			`The third identical call in one response.
			on: it is checked against the rules for doom_loop.
			off: it is like any other call.`),
		flag(&p.pinsInstructions, "instructions", "pinned", columns{"current", "current", "pinned"},
			`A change to AGENTS.md during a session.
			current: the system prompt follows it.
			pinned: the system prompt stays as it was.`),
		flag(&p.sharesFeedback, "reject-message", "all-calls", columns{"all-calls", "one-call", "all-calls"},
			`Which of a response's prompts get the message of a rejection. The others are rejected either way.
			all-calls: all of them, so the turn goes on.
			one-call: only the one that was answered, so any other ends the turn.`),
		flag(&p.lastStepEnds, "last-step", "ends", columns{"ends", "warns", "ends"},
			`What happens at the last step that an agent's "steps" setting allows.
			ends: the model is warned, its calls fail and the turn ends.
			warns: the model is only warned.`),
		flag(&p.retriesLonger, "retries", "10", columns{"5", "5", "10"},
			`How often a request is repeated while the provider is busy or broken.
			5: up to five times.
			10: up to ten times.`),
	}
}

func (p *Profile) agentBehaviours() []binding {
	return []binding{
		flag(&p.stickyModes, "sticky-modes", "on", columns{"on", "off", "off"},
			`Which modes the user can pick once a session has messages.
			on: only those in the current mode's group, such as build and plan.
			off: any.`),
		enum(&p.planTools, "plan-tools", columns{"group", "none", "none"},
			`Which of plan_enter and plan_exit are offered to build and plan.
			group: both to each.
			none: neither.
			split: to each, the one that leads to the other mode.`, "split"),
		flag(&p.readsPlanFlag, "plan-experiment", "read", columns{"ignored", "read", "ignored"},
			`OPENCODE_EXPERIMENTAL_PLAN_MODE, under plan-tools=none.
			ignored: it does nothing.
			read: it offers plan_exit.`),
		flag(&p.customArePrimary, "agent-mode", "primary", columns{"all", "all", "primary"},
			`How a custom agent with no "mode" setting can be used.
			all: as a mode and as a subagent.
			primary: only as a mode.`),
		flag(&p.delegatesToAny, "delegate-to", "any", columns{"subagents", "any", "subagents"},
			`Which agents the subagent tool can call.
			subagents: all but primary agents.
			any: primary agents too.`),
		flag(&p.findsSubagentFirst, "unknown-subagent", "before-ask", columns{"after-ask", "after-ask", "before-ask"},
			`When a subagent call fails if its agent cannot be called.
			after-ask: once the call is permitted.
			before-ask: before any rule is consulted.`),
		flag(&p.alwaysSavesAllAgents, "always-saves-subagent", "everything", columns{"agent", "everything", "agent"},
			`What an "always" answer approves for a subagent call.
			agent: that agent.
			everything: every agent.`),
		flag(&p.nestingNeedsRule, "nested-subagents", "by-name", columns{"by-name", "by-name", "by-any-rule"},
			`Which rules can give a subagent the subagent tool.
			by-name: only one that names the action.
			by-any-rule: a wildcard such as * too.`),
		enum(&p.subagentList, "subagent-list", columns{"none", "permitted", "visible"},
			`The agents that the subagent tool's description lists.
			none: no agent, so the description never changes.
			permitted: those that the caller may call.
			visible: those that it may call and that are not hidden.`),
	}
}

func (p *Profile) compactionBehaviours() []binding {
	return []binding{
		enum(&p.keepSkills, "keep-skills", columns{"on", "through-pruning", "off"},
			`What a loaded skill's text outlasts.
			on: pruning and summaries.
			through-pruning: pruning, but not a summary.
			off: neither.`),
		enum(&p.pruning, "pruning", columns{"on", "opt-in", "off"},
			`When old tool results are cleared from what the model is sent.
			on: unless the config switches it off.
			opt-in: only if compaction.prune is true.
			off: never.`),
		flag(&p.summarisesEarly, "summary-trigger", "before-request", columns{"after-response", "after-response", "before-request"},
			`When the window counts as full, so that a summary replaces the history.
			after-response: when the usage reported with a response leaves no room for the output limit.
			before-request: when that usage and the messages since leave less than a margin, usually 15% of the window.`),
		enum(&p.summaryKeeps, "summary-keeps", columns{"nothing", "tail", "digest"},
			`What the model is sent of the old history, after its summary.
			nothing: none of it.
			tail: the latest messages, whole.
			digest: the latest turns as text, with results cut short.`),
		flag(&p.summaryContinues, "summary-after-answer", "continue", columns{"stop", "continue", "stop"},
			`What happens when the model's final answer filled the window.
			stop: the turn ends.
			continue: after the summary, the model is asked to go on.`),
		flag(&p.summarisesNothing, "summary-of-nothing", "made", columns{"refused", "made", "refused"},
			`A compact line in a session with no new messages.
			refused: it gives an error event.
			made: the model is asked for a summary anyway.`),
		flag(&p.repeatsOnOverflow, "overflow", "repeat", columns{"once", "repeat", "once"},
			`What happens when the provider says that a request is too large.
			once: one summary is tried, and a second overflow ends the turn.
			repeat: several are tried and, except in the first turn, the user's message is sent again after each.`),
	}
}
