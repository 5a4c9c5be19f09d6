package event

import (
	"bytes"
	"encoding/json"
)

// MarshalJSON writes the fields that belong to the event's kind even when they
// are empty, so that a reader need not test for them.
func (e Event) MarshalJSON() ([]byte, error) {
	type fields Event // without this method
	out := struct {
		fields
		Text *string `json:"text,omitempty"`
	}{fields: fields(e)}
	if e.Text != "" {
		out.Text = &e.Text
	}
	switch e.Kind {
	case User, Say, Toast, Result:
		out.Text = &e.Text
	case Request:
		out.Skills, out.Tools = present(e.Skills), present(e.Tools)
	case Ask:
		out.Resources, out.Save = present(e.Resources), present(e.Save)
	case Call:
		out.Args = present(e.Args)
	}
	return marshal(out)
}

// MarshalJSON writes the arguments as an object, in their order.
func (args Args) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, arg := range args {
		if i > 0 {
			out = append(out, ',')
		}
		// A string always encodes.
		key, _ := marshal(arg.Key)
		value, _ := marshal(arg.Value)
		out = append(append(append(out, key...), ':'), value...)
	}
	return append(out, '}'), nil
}

func present[S ~[]E, E any](list S) S {
	if list == nil {
		return S{}
	}
	return list
}

// marshal leaves <, > and & as they are: shell lines are full of them.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
