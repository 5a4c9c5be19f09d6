package engine

// The behaviours that shape an agent before its first turn: rules, config and skills.

func (p *Profile) ruleBehaviours() []binding {
	return []binding{
		enum(&p.rules.Order, "rule-order", columns{"longest", "last", "last"},
			"Which matching rule wins: the longest in the strongest layer, or the one written last."),
		enum(&p.rules.Naming, "action-names", columns{"both", "old", "new"},
			"Whether rules say bash and task (old), shell and subagent (new), or either."),
		enum(&p.rules.Unit, "wildcard-unit", columns{"character", "utf16", "utf16"},
			"What ? matches one of. In UTF-16 an emoji is two."),
		enum(&p.builtins, "builtin-agents", columns{"modes", "v1", "v2"},
			"The built-in agents and their rules. Only modes has compose."),
		flag(&p.externalAsks, "external-directory", "ask", columns{"ask", "ask", "allow"},
			"The default for a path outside the project."),
		enum(&p.pathResource, "path-resource", columns{"project", "git-root", "working-directory"},
			"What read and edit rules match. Inside the project, the path relative to this; outside it the absolute path, but for git-root, which is always relative."),
		flag(&p.alwaysBeatsDeny, "always", "beats-deny", columns{"yields-to-deny", "beats-deny", "yields-to-deny"},
			"Whether an always answer also lifts a configured deny."),
		flag(&p.alwaysSavesAll, "always-saves", "everything", columns{"resource", "everything", "everything"},
			"What always approves for a file or a search: that one, or *."),
		flag(&p.savesRepository, "always-saves-outside", "repository", columns{"directory", "directory", "repository"},
			"What always approves for a path in another repository."),
		flag(&p.hidesByLastRule, "hide-tool", "last-rule", columns{"all-denied", "last-rule", "last-rule"},
			"A tool is withheld when every resource is denied, or when its last rule denies *."),
	}
}

func (p *Profile) configBehaviours() []binding {
	c := &p.config
	return []binding{
		enum(&p.layout.Search, "search", columns{"repository", "home-last", "ancestors"},
			"Where config and skills are sought, weakest first: the home, then from the repository's root down; .opencode directories upwards, then ~/.opencode; or every ancestor, far to near."),
		flag(&p.layout.Legacy, "legacy-sources", "read", columns{"read", "read", "ignored"},
			"The global config.json; CLAUDE.md or CONTEXT.md where there is no AGENTS.md; OPENCODE_PERMISSION; and OPENCODE_DISABLE_EXTERNAL_SKILLS, _AUTOCOMPACT and _PRUNE."),
		flag(&p.layout.MovesGlobal, "config-dir", "global", columns{"extra", "extra", "global"},
			"OPENCODE_CONFIG_DIR is one more directory, and the strongest, or takes the place of the global one."),
		flag(&c.DeepMerge, "config-merge", "deep", columns{"append", "deep", "append"},
			"Whether files' rules follow one another, or are merged key by key, each key keeping its first place."),
		flag(&c.Lists, "config-forms", "lists", columns{"maps", "maps", "lists"},
			"lists also reads permissions and policies, prefers the newer of two keys, and renames bash, task and write in the map forms."),
		flag(&c.DropInvalid, "invalid-config", "drop", columns{"error", "error", "drop"},
			"Whether an invalid file or entry stops the agent or is left out."),
		flag(&c.IntegerKeysFirst, "integer-keys", "first", columns{"in-place", "first", "first"},
			"Whether a pattern such as 123 moves to the front of its map."),
		flag(&c.ToolsOffWins, "tools-off", "wins", columns{"wins", "yields", "yields"},
			"Whether false in a tools map beats the permission rules beside it."),
		flag(&c.HomeInAnyPattern, "home-in-patterns", "any", columns{"any", "any", "files"},
			"Whether a leading ~/ is expanded in any pattern, or only for read, edit and external_directory."),
		flag(&c.KeepBrokenAgents, "broken-agents", "stripped", columns{"dropped", "stripped", "dropped"},
			"An agent whose frontmatter is not valid YAML is left out, or loaded without it. Even stripped leaves it out if it has CRLF line endings or an unquoted colon."),
		enum(&c.InlineMaps, "inline-maps", columns{"kept", "quoted", "quoted"},
			"When an agent's frontmatter needs its unquoted colons repaired, a map in braces stays a map, or becomes a string."),
		flag(&p.sortsAgents, "agent-order", "by-name", columns{"by-name", "by-name", "as-defined"},
			"The order of custom agents. The first is the mode when build and plan are disabled."),
		flag(&c.DisableForgets, "disabled-agents", "forgotten", columns{"remembered", "remembered", "forgotten"},
			"A disabled agent stays so until a later file enables it, or any later mention makes it anew, with none of its rules."),
	}
}

func (p *Profile) skillBehaviours() []binding {
	s := &p.skills
	return []binding{
		enum(&s.ID, "skill-id", columns{"path", "name", "directory"},
			"A skill's ID: its path below the root, the name in its frontmatter, or its directory's name."),
		enum(&p.skillFiles, "skill-files", columns{"read", "directory", "none"},
			"What a skill outside the project opens without an external_directory request: reads of its files while it is allowed, its directory to every tool, or nothing."),
		flag(&s.Flat, "flat-skills", "on", columns{"on", "off", "on"},
			"Whether NAME.md directly in a root is a skill."),
		flag(&s.Shallow, "skill-scan", "shallow", columns{"deep", "deep", "shallow"},
			"A shallow scan stops at a skill, at six levels, and at hidden and dependency directories."),
		flag(&s.ResolveShared, "shared-roots", "resolved", columns{"as-linked", "as-linked", "resolved"},
			"How a skill's directory is spelled when .claude/skills or .agents/skills is a link."),
		flag(&s.Race, "skill-duplicates", "race", columns{"last", "race", "last"},
			"Of two skills with one ID the last found wins, or either may."),
		flag(&s.Unclosed, "unclosed-frontmatter", "read", columns{"skip", "read", "read"},
			"A skill with no closing --- is skipped, or loaded with an empty body if all of it is YAML."),
		flag(&s.RepairAfterBOM, "bom-and-colon", "read", columns{"read", "skip", "read"},
			"A skill with both a byte order mark and an unquoted colon in a value."),
		flag(&s.Manual, "manual-skills", "unlisted", columns{"listed", "listed", "unlisted"},
			"A skill with disable-model-invocation: true."),
		flag(&p.pinsListing, "skill-listing", "pinned", columns{"current", "current", "pinned"},
			"The system prompt lists the current mode's skills, or until a summary those of the session's first mode, with changes told in a message."),
		enum(&p.missingSkill, "missing-skill", columns{"names-listed", "names-all", "names-none"},
			"Which skills the error for an unknown ID gives away."),
		flag(&p.childrenSkills, "subagent-skills", "listed", columns{"unlisted", "listed", "listed"},
			"Whether a subagent's system prompt lists skills."),
	}
}
