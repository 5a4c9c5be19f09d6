// Package document reads JSONC and YAML frontmatter into one kind of tree,
// which keeps the order of keys and the line of every value.
package document

import (
	"slices"

	"github.com/skillsim/skillsim/internal/source"
)

// Limits on a document, well above real use.
const (
	MaxDepth  = 100
	MaxValues = 200_000 // counted with YAML aliases expanded

	maxFrontmatter = 512 << 10 // bytes
)

// A Kind is the type of a value, as an error message names it.
type Kind string

// The kinds of value.
const (
	Missing Kind = ""
	Null    Kind = "null"
	Bool    Kind = "true or false"
	Number  Kind = "a number"
	String  Kind = "a string"
	Date    Kind = "a date"
	List    Kind = "a list"
	Map     Kind = "a map"
)

// A Node is a value. The zero Node is [Missing].
type Node struct {
	Kind  Kind
	Pos   source.Pos // of the key, for a member of a map
	Key   string
	Text  string // a scalar's value
	Items []Node // the elements of a list, or the members of a map
}

// Get returns the member of a map with that key.
func (n Node) Get(key string) Node {
	if i := slices.IndexFunc(n.Items, func(m Node) bool { return m.Key == key }); n.Kind == Map && i >= 0 {
		return n.Items[i]
	}
	return Node{}
}

// Is reports whether n is the given boolean.
func (n Node) Is(value bool) bool { return n.Kind == Bool && (n.Text == "true") == value }

// A budget refuses a document that is too deep or too large.
type budget struct{ values int }

func (b *budget) spend(pos source.Pos, depth int) *source.Error {
	if depth > MaxDepth {
		return source.Errorf(pos, "values are nested more than %d deep", MaxDepth).WithHint("flatten them")
	}
	if b.values++; b.values > MaxValues {
		return source.Errorf(pos, "the file holds more than %d values", MaxValues).WithHint("remove some, or the aliases that repeat them")
	}
	return nil
}
