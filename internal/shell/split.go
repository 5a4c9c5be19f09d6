package shell

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A simple is one simple command of a line.
type simple struct {
	offset  uint   // in the line
	text    string // as written, with its assignments and redirects
	head    string // the same, up to the first redirect after its name
	opening string // text without its here-documents' bodies, if the line goes on after it
	words   []arg  // of head, without assignments and redirects. None if it only redirects
	prefix  string // "time " and its options, if they stand before it
	// chained marks a command that follows &&, ||, | or !.
	chained bool
}

// An arg is one word of a command.
type arg struct {
	written string
	value   string // without quotes; empty if it is not known until the line runs
	bare    bool   // a number, or one expansion and nothing else
}

// split returns the simple commands of line in source order, each before the
// ones it substitutes. Text for eval or sh -c is not looked into.
func split(line string) ([]simple, error) {
	line = strings.ReplaceAll(line, "\r\n", "\n")
	file, err := parse(line)
	if err != nil {
		return nil, err
	}
	l := lineText(line)
	var stmts []*syntax.Stmt
	chained, prefixes := map[*syntax.Stmt]bool{}, map[*syntax.Stmt]string{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			chained[leftmost(node.Y)] = true
		case *syntax.TimeClause:
			if node.Stmt != nil {
				prefixes[leftmost(node.Stmt)] = l.between(node.Pos(), node.Stmt.Pos())
			}
		case *syntax.Stmt:
			stmts = append(stmts, node)
		}
	}
	var commands []simple
	for _, stmt := range stmts {
		if c, ok := l.simple(stmt); ok {
			c.chained, c.prefix = chained[stmt] || stmt.Negated, prefixes[stmt]
			commands = append(commands, c)
		}
	}
	slices.SortStableFunc(commands, func(a, b simple) int { return cmp.Compare(a.offset, b.offset) })
	return commands, nil
}

// splitUpTo returns the commands before a syntax error, if they stand on their own.
func splitUpTo(line string, err error) []simple {
	fault, _ := errors.AsType[syntax.ParseError](err)
	commands, _ := split(line[:min(fault.Pos.Offset(), uint(len(line)))])
	return commands
}

func leftmost(stmt *syntax.Stmt) *syntax.Stmt {
	for {
		binary, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok {
			return stmt
		}
		stmt = binary.X
	}
}

// A lineText is the source that positions refer to.
type lineText string

func (l lineText) between(from, to syntax.Pos) string {
	end := min(to.Offset(), uint(len(l)))
	return string(l[min(from.Offset(), end):end])
}

// span returns the text from the first of some nodes, in order, to wherever one ends last.
func (l lineText) span(parts []syntax.Node) string {
	last := slices.MaxFunc(parts, func(a, b syntax.Node) int { return cmp.Compare(a.End().Offset(), b.End().Offset()) })
	return l.between(parts[0].Pos(), last.End())
}

// simple describes stmt, unless it only assigns. Of a compound one it describes the redirects to files.
func (l lineText) simple(stmt *syntax.Stmt) (c simple, ok bool) {
	assigns, words, isSimple := partsOf(stmt.Cmd)
	if len(words)+len(stmt.Redirs) == 0 || !isSimple && !slices.ContainsFunc(stmt.Redirs, namesFile) {
		return c, false
	}
	parts := slices.Concat(assigns, words, nodes(stmt.Redirs))
	slices.SortFunc(parts, func(a, b syntax.Node) int { return cmp.Compare(a.Pos().Offset(), b.Pos().Offset()) })
	c.offset, c.text, c.opening = parts[0].Pos().Offset(), l.span(parts), l.opening(parts)
	for _, r := range stmt.Redirs {
		if len(words) > 0 && r.Pos().After(words[0].Pos()) && r.Op != syntax.WordHdoc {
			beyond := func(n syntax.Node) bool { return !r.Pos().After(n.Pos()) }
			words, parts = slices.DeleteFunc(words, beyond), slices.DeleteFunc(parts, beyond)
			break
		}
	}
	c.head = l.span(parts)
	for _, w := range words {
		c.words = append(c.words, l.arg(w))
	}
	return c, true
}

func namesFile(r *syntax.Redirect) bool { return r.Op != syntax.DplIn && r.Op != syntax.DplOut }

func (l lineText) opening(parts []syntax.Node) string {
	var bodiless []syntax.Node
	for _, part := range parts {
		if r, ok := part.(*syntax.Redirect); ok {
			part = &syntax.Redirect{OpPos: r.OpPos, N: r.N, Word: r.Word}
		}
		bodiless = append(bodiless, part)
	}
	opening := l.span(bodiless)
	after, _, _ := strings.Cut(strings.TrimPrefix(l.span(parts), opening), "\n")
	if strings.TrimSpace(after) == "" {
		return ""
	}
	return opening
}

func partsOf(cmd syntax.Command) (assigns, words []syntax.Node, isSimple bool) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return nodes(cmd.Assigns), nodes(cmd.Args), true
	case *syntax.DeclClause:
		return nodes(cmd.Assigns), append([]syntax.Node{cmd.Variant}, nodes(cmd.Args)...), true
	case *syntax.LetClause:
		end := syntax.NewPos(cmd.Let.Offset()+uint(len("let")), 1, 1)
		return nil, append([]syntax.Node{&syntax.Lit{ValuePos: cmd.Let, ValueEnd: end}}, nodes(cmd.Exprs)...), true
	}
	return nil, nil, cmd == nil
}

func nodes[N syntax.Node](list []N) []syntax.Node {
	all := make([]syntax.Node, len(list))
	for i, n := range list {
		all[i] = n
	}
	return all
}

var (
	escaped = regexp.MustCompile(`\\(.)`)
	integer = regexp.MustCompile(`^-?\d+$`)
)

func (l lineText) arg(node syntax.Node) arg {
	a := arg{written: l.between(node.Pos(), node.End())}
	word, ok := node.(*syntax.Word)
	if !ok {
		return arg{written: a.written, value: a.written}
	}
	if slices.ContainsFunc(word.Parts, expands) {
		_, quoted := word.Parts[0].(*syntax.DblQuoted)
		a.bare = len(word.Parts) == 1 && !quoted
		return a
	}
	var value strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			value.WriteString(escaped.ReplaceAllString(lit.Value, "$1"))
			continue
		}
		unquoted, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}}) // nothing in it expands
		value.WriteString(unquoted)
	}
	a.value, a.bare = value.String(), integer.MatchString(a.written)
	return a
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
