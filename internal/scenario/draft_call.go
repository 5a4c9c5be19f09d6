package scenario

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/plainjson"
)

// Arguments are a call's, as JSON decodes them.
type Arguments map[string]any

// Text returns a string argument, or nothing.
func (a Arguments) Text(key string) string {
	text, _ := a[key].(string)
	return text
}

// Callable reports whether a call line can name the tool.
func Callable(name string) bool {
	return Modelled(name) || !unmodelled(name) && misspelt("tool", name, toolNames()) == nil && plainKey(name)
}

// Foreign returns the keys among args that a tool of the vocabulary does not have.
func Foreign(name string, args Arguments) []string {
	t, modelled := findTool(name)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(args)), func(key string) bool {
		return !modelled || slices.Contains(strings.Fields(t.required), key) || slices.Contains(strings.Fields(t.optional), key)
	})
}

// Call appends a call line or an also line, without the [Foreign] arguments.
// Arguments that key=value cannot carry exactly are sent as JSON.
func (d *Draft) Call(name string, args Arguments, also bool) {
	words := []string{"call", name}
	if also {
		words[0] = "also"
	}
	t, modelled := findTool(name)
	keys := t.keys()
	if !modelled {
		keys = slices.Sorted(maps.Keys(args))
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return args[key] == nil })

	incomplete := slices.ContainsFunc(strings.Fields(t.required), func(key string) bool { return args[key] == nil })
	if incomplete || slices.ContainsFunc(keys, func(key string) bool { return !fitsPair(key, args[key], modelled) }) {
		members := make([]string, len(keys))
		for i, key := range keys {
			members[i] = plainjson.Text(key) + ":" + plainjson.Text(args[key])
		}
		d.Add(append(words, "-raw", d.Text("{"+strings.Join(members, ",")+"}"))...)
		return
	}
	for _, key := range keys {
		text, isText := args[key].(string)
		if !isText {
			text = plainjson.Text(args[key])
		}
		words = append(words, d.Pair(key, text))
	}
	d.Add(words...)
}

// fitsPair reports whether parsing key=value would give the same JSON.
func fitsPair(key string, value any, modelled bool) bool {
	counts, switches := modelled && (key == "offset" || key == "limit"), modelled && key == "replaceAll"
	switch value := value.(type) {
	case string:
		return !counts && !switches && plainKey(key) && Plain(value) == value
	case float64:
		return counts && value >= 0 && value == float64(int32(value))
	case bool:
		return switches
	}
	return false
}

func plainKey(key string) bool {
	return Quote(key) == key && Plain(key) == key && !strings.ContainsAny(key, "=@")
}
