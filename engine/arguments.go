package engine

import (
	"encoding/json"
	"strconv"
)

// arguments are those of one call. The first that is missing or of the wrong type sets err.
type arguments struct {
	given   map[string]json.RawMessage
	repairs bool // a number or boolean may come as a string, and null stands for nothing
	err     error
}

func (e *Engine) parseArguments(text string) *arguments {
	a := &arguments{repairs: e.profile.repairsArguments}
	if json.Unmarshal([]byte(text), &a.given) != nil {
		a.fail("they are not a JSON object")
	}
	return a
}

func (a *arguments) fail(why string) {
	if a.err == nil {
		a.err = failure("Invalid arguments: %s.", why)
	}
}

// text returns a string that the call must give, though it may be empty.
func (a *arguments) text(name string) string {
	value, given := optional[string](a, name)
	if !given {
		a.fail(name + " is missing")
	}
	return value
}

func optional[T string | uint32 | bool](a *arguments, name string) (value T, given bool) {
	raw, given := a.given[name]
	null := string(raw) == "null"
	if !given || null && a.repairs {
		return value, false
	}
	err := json.Unmarshal(raw, &value)
	if err != nil && a.repairs {
		quoted, _ := strconv.Unquote(string(raw)) // anything else becomes "", which is no JSON
		err = json.Unmarshal([]byte(quoted), &value)
	}
	if err != nil || null {
		a.fail(name + " has the wrong type")
	}
	return value, true
}
