package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A Command is one simple command of a line.
type Command struct {
	Text       string   // as written, with leading assignments, without redirects
	Redirected string   // the same with its redirects
	Words      []string // without assignments; quotes are removed from literal words
	// Chained marks the last of a pipeline or of an && or || list. OpenCode's
	// parser gives its trailing redirects to the whole list.
	Chained bool
}

// Split returns the simple commands of line in source order, each before the
// ones it substitutes. Text for eval or sh -c is not looked into.
func Split(line string) ([]Command, error) {
	line = strings.ReplaceAll(line, "\r\n", "\n")
	file, err := parse(line)
	if err != nil {
		return nil, err
	}
	var stmts []*syntax.Stmt
	chained := map[*syntax.Stmt]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			chained[node.Y] = true
		case *syntax.Stmt:
			stmts = append(stmts, node)
		}
	}
	slices.SortStableFunc(stmts, func(a, b *syntax.Stmt) int { return cmp.Compare(a.Pos().Offset(), b.Pos().Offset()) })

	var commands []Command
	for _, stmt := range stmts {
		if assigns, words := simpleCommand(stmt.Cmd); len(words) > 0 {
			c := lineText(line).command(assigns, words, stmt.Redirs)
			c.Chained = chained[stmt]
			commands = append(commands, c)
		}
	}
	return commands, nil
}

// simpleCommand returns the parts of cmd, or no words if it is not simple.
func simpleCommand(cmd syntax.Command) (assigns, words []syntax.Node) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return nodes(cmd.Assigns), nodes(cmd.Args)
	case *syntax.DeclClause:
		return nodes(cmd.Assigns), append([]syntax.Node{cmd.Variant}, nodes(cmd.Args)...)
	case *syntax.LetClause:
		end := syntax.NewPos(cmd.Let.Offset()+uint(len("let")), 1, 1)
		return nil, append([]syntax.Node{&syntax.Lit{ValuePos: cmd.Let, ValueEnd: end}}, nodes(cmd.Exprs)...)
	}
	return nil, nil
}

func nodes[N syntax.Node](list []N) []syntax.Node {
	all := make([]syntax.Node, len(list))
	for i, n := range list {
		all[i] = n
	}
	return all
}

// A lineText is the source that positions refer to.
type lineText string

func (l lineText) between(from, to syntax.Pos) string {
	end := min(to.Offset(), uint(len(l)))
	return string(l[min(from.Offset(), end):end])
}

func (l lineText) command(assigns, words []syntax.Node, redirects []*syntax.Redirect) Command {
	parts := slices.Concat(assigns, words)
	var text strings.Builder
	for i, part := range parts {
		if i > 0 {
			gap := l.between(parts[i-1].End(), part.Pos())
			if strings.ContainsAny(gap, "<>") { // a redirect among the words
				gap = " "
			}
			text.WriteString(gap)
		}
		text.WriteString(l.between(part.Pos(), part.End()))
	}
	start, end := parts[0].Pos(), parts[len(parts)-1].End()
	for _, r := range redirects {
		if start.After(r.Pos()) {
			start = r.Pos()
		}
		if r.End().After(end) {
			end = r.End()
		}
	}
	c := Command{Text: text.String(), Redirected: l.between(start, end)}
	for _, w := range words {
		c.Words = append(c.Words, l.word(w))
	}
	return c
}

var escaped = regexp.MustCompile(`\\(.)`)

// word returns node without its quotes, or as written if it expands anything.
func (l lineText) word(node syntax.Node) string {
	written := l.between(node.Pos(), node.End())
	word, ok := node.(*syntax.Word)
	if !ok {
		return written
	}
	var text strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			text.WriteString(escaped.ReplaceAllString(lit.Value, "$1"))
			continue
		}
		if expands(part) {
			return written
		}
		unquoted, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
		if err != nil {
			return written
		}
		text.WriteString(unquoted)
	}
	return text.String()
}

// expands reports whether part is more than text and quotes.
func expands(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit, *syntax.SglQuoted:
		return false
	case *syntax.DblQuoted:
		return slices.ContainsFunc(part.Parts, expands)
	}
	return true
}

// Save returns the pattern that an "always" for c saves: the words that name
// the program and its subcommand, then " *".
func (c Command) Save() string {
	n := min(1, len(c.Words))
	for n < len(c.Words) && hasSubcommands(strings.Join(c.Words[:n], " ")) {
		n++
	}
	return strings.Join(c.Words[:n], " ") + " *"
}

// hasSubcommands reports whether the word after name is still part of a command's name.
func hasSubcommands(name string) bool {
	switch name {
	case "git", "git config", "git remote", "git stash",
		"npm", "npm run", "npm exec", "npm init", "npm view",
		"pnpm", "pnpm run", "pnpm exec", "pnpm dlx",
		"yarn", "yarn run", "yarn dlx",
		"bun", "bun run", "bun x",
		"deno", "deno task",
		"cargo", "cargo add", "cargo run",
		"docker", "docker builder", "docker compose", "docker container", "docker image", "docker network", "docker volume",
		"podman", "podman container", "podman image",
		"kubectl", "kubectl kustomize", "kubectl rollout",
		"terraform", "terraform workspace",
		"bazel", "brew", "cmake", "composer", "go", "gradle", "helm", "make", "mvn", "nvm", "nx",
		"pip", "pipenv", "poetry", "python", "rake", "rustup", "swift", "systemctl", "tmux", "turbo":
		return true
	}
	// Every command of these is a group and then a verb.
	program, group, _ := strings.Cut(name, " ")
	return slices.Contains([]string{"aws", "az", "gcloud", "gh"}, program) && !strings.Contains(group, " ")
}
