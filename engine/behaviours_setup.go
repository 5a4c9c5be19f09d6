package engine

// The behaviours that shape an agent before its first turn: rules, config and skills.

func (p *Profile) ruleBehaviours() []binding {
	return []binding{
		enum(&p.rules.Order, "rule-order", columns{"longest", "last", "last"},
			`Which of several matching rules wins.
			longest: the longest in the strongest layer, such as the agent's frontmatter or the project's config.
			last: the one written last.`),
		enum(&p.rules.Naming, "action-names", columns{"both", "old", "new"},
			`What rules call the shell and subagent tools.
			both: either pair of names.
			old: bash and task.
			new: shell and subagent.`),
		enum(&p.rules.Unit, "wildcard-unit", columns{"character", "utf16", "utf16"},
			`What ? matches in a pattern.
			character: one character.
			utf16: one UTF-16 unit, so an emoji needs ??.`),
		enum(&p.builtins, "builtin-agents", columns{"modes", "v1", "v2"},
			`The built-in agents and their rules.
			modes: this project's, which include compose.
			v1: those of OpenCode 1.x.
			v2: those of OpenCode 2.x.`),
		flag(&p.externalAsks, "external-directory", "ask", columns{"ask", "ask", "allow"},
			`The default rule for a path outside the project.
			ask: the user is prompted.
			allow: there is no prompt.`),
		enum(&p.pathResource, "path-resource", columns{"project", "git-root", "working-directory"},
			`The path that read and edit rules are matched against.
			project: relative to the project's root, or absolute for a file outside it.
			git-root: always relative, to the repository's root or without one to /.
			working-directory: relative to where the agent started, or absolute for a file outside the project.`),
		flag(&p.alwaysBeatsDeny, "always", "beats-deny", columns{"yields-to-deny", "beats-deny", "yields-to-deny"},
			`What wins when an "always" answer and a configured deny both match.
			yields-to-deny: the deny.
			beats-deny: the answer.`),
		flag(&p.alwaysSavesAll, "always-saves", "everything", columns{"resource", "everything", "everything"},
			`What an "always" answer approves for a file or a search.
			resource: that file or pattern.
			everything: * for the action.`),
		flag(&p.savesRepository, "always-saves-outside", "repository", columns{"directory", "directory", "repository"},
			`What an "always" answer approves for a path in another repository.
			directory: the path's directory.
			repository: that whole repository.`),
		flag(&p.hidesByLastRule, "hide-tool", "last-rule", columns{"all-denied", "last-rule", "last-rule"},
			`When a tool is not offered to the model.
			all-denied: when the rules deny it every resource.
			last-rule: when its last rule denies *.`),
	}
}

func (p *Profile) configBehaviours() []binding {
	c := &p.config
	return []binding{
		enum(&p.layout.Search, "search", columns{"repository", "home-last", "ancestors"},
			`Where config and skills are sought. Later places win.
			repository: the home, then each directory from the repository's root down to the working directory.
			home-last: the same places, but .opencode directories are read upwards, and ~/.opencode after them.
			ancestors: every directory above the working one, even outside the repository, from far to near.`),
		flag(&p.layout.Legacy, "legacy-sources", "read", columns{"read", "read", "ignored"},
			`Older sources of set-up: the global config.json, CLAUDE.md or CONTEXT.md where there is no AGENTS.md, OPENCODE_PERMISSION, and OPENCODE_DISABLE_EXTERNAL_SKILLS, _AUTOCOMPACT and _PRUNE.
			read: they take effect.
			ignored: they do nothing.`),
		flag(&p.layout.MovesGlobal, "config-dir", "global", columns{"extra", "extra", "global"},
			`What OPENCODE_CONFIG_DIR names.
			extra: one more config directory, the strongest.
			global: the global config directory, in place of the usual one.`),
		flag(&c.DeepMerge, "config-merge", "deep", columns{"append", "deep", "append"},
			`How the rules of several config files combine.
			append: each file's rules follow those of the file before.
			deep: the maps are merged key by key, and a repeated key keeps its first place.`),
		flag(&c.Lists, "config-forms", "lists", columns{"maps", "maps", "lists"},
			`How rules may be written.
			maps: in the "permission" and "tools" maps.
			lists: also in the "permissions" and "policies" lists. In the maps, bash, task and write are read as shell, subagent and edit. Of a setting's two spellings, the newer wins.`),
		flag(&c.DropInvalid, "invalid-config", "drop", columns{"error", "error", "drop"},
			`What an invalid config file or entry does.
			error: it keeps the agent from starting.
			drop: it is left out.`),
		flag(&c.IntegerKeysFirst, "integer-keys", "first", columns{"in-place", "first", "first"},
			`Where a pattern that is an integer, such as 123, stands among its map's rules.
			in-place: where it is written.
			first: at the front, as in a JavaScript object.`),
		flag(&c.ToolsOffWins, "tools-off", "wins", columns{"wins", "yields", "yields"},
			`How false in a "tools" map ranks against the permission rules beside it.
			wins: the tool is denied whatever they say.
			yields: they can allow the tool again.`),
		flag(&c.HomeInAnyPattern, "home-in-patterns", "any", columns{"any", "any", "files"},
			`Where a pattern's leading ~/ stands for the home.
			any: in every rule.
			files: only in rules for read, edit and external_directory.`),
		flag(&c.KeepBrokenAgents, "broken-agents", "stripped", columns{"dropped", "stripped", "dropped"},
			`What becomes of an agent whose frontmatter is not valid YAML.
			dropped: it is left out.
			stripped: it is loaded without the frontmatter, so without its rules. It is still left out if it has CRLF line endings or an unquoted colon.`),
		enum(&c.InlineMaps, "inline-maps", columns{"kept", "quoted", "quoted"},
			`What becomes of a map in braces, such as {edit: deny}, when an unquoted colon in an agent's frontmatter has to be repaired.
			kept: it stays a map.
			quoted: it becomes a string.`),
		flag(&p.sortsAgents, "agent-order", "by-name", columns{"by-name", "by-name", "as-defined"},
			`The order of custom agents. The first is the starting mode when build and plan are disabled.
			by-name: sorted by name.
			as-defined: in the order of their definitions.`),
		flag(&c.DisableForgets, "disabled-agents", "forgotten", columns{"remembered", "remembered", "forgotten"},
			`What happens when a later file mentions a disabled agent.
			remembered: it stays disabled, unless that file enables it.
			forgotten: it is made anew, with none of its earlier rules.`),
	}
}

func (p *Profile) skillBehaviours() []binding {
	s := &p.skills
	return []binding{
		enum(&s.ID, "skill-id", columns{"path", "name", "directory"},
			`Where a skill's ID comes from.
			path: its path below the skill root, such as docs/api-guide.
			name: the name in its frontmatter.
			directory: the name of its directory.`),
		enum(&p.skillFiles, "skill-files", columns{"read", "directory", "none"},
			`Which files of a skill outside the project can be reached with no external_directory prompt.
			read: those of an allowed skill, by the read tool alone.
			directory: those of any skill, by any tool.
			none: a skill's files are like any others outside the project.`),
		flag(&s.Flat, "flat-skills", "on", columns{"on", "off", "on"},
			`A file NAME.md directly in a skill root.
			on: it is a skill.
			off: it is ignored.`),
		flag(&s.Shallow, "skill-scan", "shallow", columns{"deep", "deep", "shallow"},
			`How far a skill root is searched.
			deep: every directory below it.
			shallow: six levels, and not inside a skill or a hidden or dependency directory.`),
		flag(&s.ResolveShared, "shared-roots", "resolved", columns{"as-linked", "as-linked", "resolved"},
			`How a skill's directory is spelled when .claude/skills or .agents/skills is a link.
			as-linked: through the link.
			resolved: by its real path.`),
		flag(&s.Race, "skill-duplicates", "race", columns{"last", "race", "last"},
			`Which of two skills with one ID is used.
			last: the last one found.
			race: either may be.`),
		flag(&s.Unclosed, "unclosed-frontmatter", "read", columns{"skip", "read", "read"},
			`A skill whose frontmatter has no closing ---.
			skip: it is not loaded.
			read: it is loaded with an empty body, if the whole file is valid YAML.`),
		flag(&s.RepairAfterBOM, "bom-and-colon", "read", columns{"read", "skip", "read"},
			`A skill with both a byte order mark and an unquoted colon in a frontmatter value.
			read: it is repaired and loaded.
			skip: it is not loaded.`),
		flag(&s.Manual, "manual-skills", "unlisted", columns{"listed", "listed", "unlisted"},
			`A skill with disable-model-invocation: true.
			listed: the model is told of it like any other.
			unlisted: the model is not told of it.`),
		flag(&p.pinsListing, "skill-listing", "pinned", columns{"current", "current", "pinned"},
			`Which skills the system prompt lists after a change of mode.
			current: those of the new mode.
			pinned: those of the session's first mode, until a summary. A message tells the model what changed.`),
		enum(&p.missingSkill, "missing-skill", columns{"names-listed", "names-all", "names-none"},
			`Which skills are named in the error for an unknown ID.
			names-listed: those that the agent is told of.
			names-all: all of them, even denied ones.
			names-none: none.`),
		flag(&p.childrenSkills, "subagent-skills", "listed", columns{"unlisted", "listed", "listed"},
			`The skills in a subagent's system prompt.
			unlisted: none are listed.
			listed: they are listed as for a primary agent.`),
	}
}
