package fakeprovider

import (
	"slices"
	"testing"

	"github.com/skillsim/skillsim/engine"
)

type fixedScript struct {
	answer Answer
	latest Request
}

func (s *fixedScript) Summary() string { return "12345678" }

func (s *fixedScript) Next(req Request) (Answer, error) {
	s.latest = req
	return s.answer, nil
}

func TestModelCountsTokensAndSeesRewrites(t *testing.T) {
	history := []engine.Message{{Text: "éééééééé"}, {Calls: []engine.ToolCall{{Arguments: "1234"}}}, {Text: "1234"}}
	script := &fixedScript{answer: Answer{Text: "1234", Output: new(70)}}
	model := NewModel(script)
	for _, test := range []struct {
		name     string
		req      engine.Request
		usage    engine.Usage
		rewrites bool
	}{
		{"first", engine.Request{System: "left out", Messages: history[:1]}, engine.Usage{Input: 2, Output: 70}, false},
		{"same slice", engine.Request{Messages: history[:2]}, engine.Usage{Input: 3, Output: 70}, false},
		{"other session", engine.Request{Session: "1.1", Messages: history[2:]}, engine.Usage{Input: 1, Output: 70}, false},
		{"summary", engine.Request{Purpose: engine.Summary, Messages: history[1:]}, engine.Usage{Input: 2, Output: 2}, false},
		{"a copy", engine.Request{Messages: slices.Clone(history)}, engine.Usage{Input: 4, Output: 70}, false},
		{"rewritten", engine.Request{Messages: []engine.Message{history[0], history[1], {}}}, engine.Usage{Input: 3, Output: 70}, true},
	} {
		response, err := model.Complete(t.Context(), test.req)
		if err != nil || response.Usage != test.usage || script.latest.Rewrites != test.rewrites {
			t.Errorf("%s: usage %v, rewrites %v, error %v", test.name, response.Usage, script.latest.Rewrites, err)
		}
	}
}
