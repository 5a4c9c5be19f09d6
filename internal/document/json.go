package document

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/skillsim/skillsim/internal/source"
)

// JSON parses JSON with comments and trailing commas. A text with no value is
// [Missing]. A repeated key keeps its first place and takes its last value.
func JSON(file, text string) (Node, *source.Error) {
	if err := checkSize(file, text); err != nil {
		return Node{}, err
	}
	// The newline ends a final line comment.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		if _, err := hujson.Parse([]byte(text + "\n0")); err == nil {
			return Node{}, nil // only comments and blank lines
		}
		return Node{}, syntaxError(file, text, err)
	}
	r := jsonReader{text: text, pos: source.Pos{File: file, Line: 1}}
	return r.node(value, 0)
}

// checkSize holds text to the limits before the parser spends memory and stack on it.
func checkSize(file, text string) *source.Error {
	var b budget
	pos, depth := source.Pos{File: file, Line: 1}, 0
	for text != "" {
		var token string
		switch token, text = nextToken(text); token {
		case "[", "{", ",":
			if err := b.spend(pos, depth); err != nil {
				return err
			}
			if token != "," {
				depth++
			}
		case "]", "}":
			depth--
		}
		pos.Line += strings.Count(token, "\n")
	}
	return nil
}

// nextToken cuts off a string, a comment or one byte.
func nextToken(text string) (token, rest string) {
	end := 1
	switch {
	case text[0] == '"':
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end++
	case strings.HasPrefix(text, "//"):
		comment, _, _ := strings.Cut(text, "\n")
		end = len(comment)
	case strings.HasPrefix(text, "/*"):
		inside, _, _ := strings.Cut(text[2:], "*/")
		end = len(inside) + len("/**/")
	}
	end = min(end, len(text))
	return text[:end], text[end:]
}

func syntaxError(file, text string, err error) *source.Error {
	var line, column int
	message := err.Error()
	if _, scanErr := fmt.Sscanf(message, "hujson: line %d, column %d:", &line, &column); scanErr == nil {
		message = strings.SplitN(message, ": ", 3)[2]
	}
	// The parser quotes a bad literal, which may be a secret put there by {env:}.
	if head, _, quoted := strings.Cut(message, "invalid literal: "); quoted {
		message = head + "invalid literal"
	}
	line = min(line, strings.Count(strings.TrimRight(text, "\n"), "\n")+1)
	return source.Errorf(source.Pos{File: file, Line: line}, "not valid JSON: %s", message).
		WithHint("check the quotes, commas and brackets up to this line")
}

type jsonReader struct {
	budget
	text   string
	offset int
	pos    source.Pos
}

// at returns the position of an offset. Offsets come in rising order.
func (r *jsonReader) at(offset int) source.Pos {
	r.pos.Line += strings.Count(r.text[r.offset:offset], "\n")
	r.offset = offset
	return r.pos
}

func (r *jsonReader) node(value hujson.Value, depth int) (Node, *source.Error) {
	n := Node{Pos: r.at(value.StartOffset)}
	if err := r.spend(n.Pos, depth); err != nil {
		return n, err
	}
	switch v := value.Value.(type) {
	case hujson.Literal:
		n.Kind, n.Text = literalKind(v), v.String()
	case *hujson.Array:
		n.Kind = List
		for _, element := range v.Elements {
			item, err := r.node(element, depth+1)
			if err != nil {
				return n, err
			}
			n.Items = append(n.Items, item)
		}
	case *hujson.Object:
		n.Kind = Map
		var members memberList
		for _, m := range v.Members {
			pos := r.at(m.Name.StartOffset)
			item, err := r.node(m.Value, depth+1)
			if err != nil {
				return n, err
			}
			item.Key, item.Pos = m.Name.Value.(hujson.Literal).String(), pos
			members.put(item)
		}
		n.Items = members.items
	}
	return n, nil
}

func literalKind(l hujson.Literal) Kind {
	switch l.Kind() {
	case '"':
		return String
	case 't', 'f':
		return Bool
	case '0':
		return Number
	}
	return Null
}

// A memberList builds a map's members the way a JavaScript object does.
type memberList struct {
	items []Node
	index map[string]int
}

func (l *memberList) put(member Node) {
	if i, seen := l.index[member.Key]; seen {
		l.items[i] = member
		return
	}
	if l.index == nil {
		l.index = map[string]int{}
	}
	l.index[member.Key] = len(l.items)
	l.items = append(l.items, member)
}
