package document

import (
	"fmt"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillsim/skillsim/internal/source"
)

var (
	leadingTabs   = regexp.MustCompile(`(?m)^( *)\t[ \t]*([^-\s]|$)`)
	pastedSpace   = regexp.MustCompile(`(?m)^ *([\w-]+:)?\x{a0}`)
	yamlErrorHead = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

// questionMark stands in for "?", which the library takes for the end of a value in brackets.
const questionMark = "\uE03F"

// parseYAML reads text as leniently as OpenCode does, for which a tab at the
// start of a line is blank space that adds no indentation.
func parseYAML(text string, root *yaml.Node) error {
	if strings.Contains(text, "\t") {
		text = leadingTabs.ReplaceAllString(text, "$1$2")
	}
	return yaml.Unmarshal([]byte(strings.ReplaceAll(text, "?", questionMark)), root)
}

func value(y *yaml.Node) string { return strings.ReplaceAll(y.Value, questionMark, "?") }

// yamlError describes what is wrong with text. The library often names the line
// where a map began, so this seeks the first by which the same fault shows.
func yamlError(file, text string) *source.Error {
	fault := func(text string) string {
		if err := parseYAML(text, new(yaml.Node)); err != nil {
			return yamlErrorHead.ReplaceAllString(err.Error(), "")
		}
		return ""
	}
	message, lines := fault(text), strings.SplitAfter(text, "\n")
	sound := sort.Search(len(lines)-1, func(i int) bool { return fault(strings.Join(lines[:i+1], "")) == message })
	hint := "check the indentation, and quote keys and values that hold : or *"
	if m := pastedSpace.FindStringIndex(text); m != nil {
		hint = fmt.Sprintf("line %d has a no-break space (U+00A0) where YAML needs a plain one", strings.Count(text[:m[0]], "\n")+1)
	}
	return source.Errorf(source.Pos{File: file, Line: sound + 1}, "the frontmatter is not valid YAML: %s", message).WithHint(hint)
}

type yamlReader struct {
	budget
	file string
}

func (r *yamlReader) node(y *yaml.Node, depth int) (Node, *source.Error) {
	n := Node{Pos: source.Pos{File: r.file, Line: y.Line}}
	if err := r.spend(n.Pos, depth); err != nil {
		return n, err
	}
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
		return n, source.Errorf(n.Pos, "the frontmatter has a value that starts with !").WithHint("quote it")
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.node(y.Alias, depth+1)
	case yaml.MappingNode:
		var err *source.Error
		n.Kind = Map
		n.Items, err = r.members(y.Content, depth)
		return n, err
	case yaml.SequenceNode:
		n.Kind = List
		for _, element := range y.Content {
			item, err := r.node(element, depth+1)
			if err != nil {
				return n, err
			}
			n.Items = append(n.Items, item)
		}
	default:
		n.Kind, n.Text = scalar(y)
	}
	return n, nil
}

func (r *yamlReader) members(pairs []*yaml.Node, depth int) ([]Node, *source.Error) {
	var members memberList
	written := map[string]bool{}
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i]
		item, err := r.node(pairs[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		item.Key, item.Pos = value(key), source.Pos{File: r.file, Line: key.Line}
		switch {
		case key.ShortTag() == "!!merge" && item.Kind == Map:
			for _, inherited := range item.Items {
				if !written[inherited.Key] {
					members.put(inherited)
				}
			}
		case written[item.Key]:
			return nil, source.Errorf(item.Pos, "the frontmatter has the key %q twice", item.Key).WithHint("remove one")
		default:
			written[item.Key] = true
			members.put(item)
		}
	}
	return members.items, nil
}

func scalar(y *yaml.Node) (Kind, string) {
	switch y.ShortTag() {
	case "!!null":
		return Null, ""
	case "!!bool":
		return Bool, strings.ToLower(y.Value)
	case "!!int", "!!float":
		return Number, y.Value
	case "!!timestamp":
		return Date, y.Value
	}
	return String, value(y)
}
