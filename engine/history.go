package engine

import "slices"

// charsPerToken is the usual estimate, for text that no provider has counted.
const charsPerToken = 4

// A history is what a session has said. Requests share its messages, so they
// are only ever appended to, or replaced by a copy.
type history struct {
	// The listing of the first request, and the latest that the model knows of.
	pinned, told *listing

	messages []Message
	marks    []mark // one for each message
	turns    int
	// summarised counts the leading messages that stand for an earlier history,
	// and settled all those that the latest summary left.
	summarised, settled int
	digested            bool            // those leading messages hold recent turns as text
	prefaced            bool            // the first message came with a mode's reminder
	quoted              []string        // the calls whose results that text repeats whole
	instructed          map[string]bool // the files of instructions that reads have brought along

	prunable []span // the results that pruning may yet clear, oldest first
	reported int    // tokens, as of the latest response
	newer    int    // estimated tokens since then
}

// A mark is what the engine knows of a message and the model is not sent.
type mark struct {
	skill   string // the ID, on the result that loaded a skill
	spared  bool   // pruning passes over it
	failed  bool   // the result of a call that was not OK
	cleared bool
}

// hasMessages reports whether the user has spoken: a history always starts with them.
func (h *history) hasMessages() bool { return len(h.messages) > 0 }

func (h *history) add(m Message, k mark) {
	tokens := m.tokens()
	switch {
	case m.Role == RoleUser:
		h.turns++
	case m.Role == RoleTool && !k.spared && !k.failed && !k.cleared:
		start := 0
		if n := len(h.prunable); n > 0 {
			start = h.prunable[n-1].end
		}
		h.prunable = append(h.prunable, span{index: len(h.messages), turn: h.turns, start: start, end: start + tokens})
	}
	h.messages, h.marks = append(h.messages, m), append(h.marks, k)
	h.newer += tokens
}

func (h *history) addUser(text string) { h.add(Message{Role: RoleUser, Text: text}, mark{}) }

func (h *history) addResponse(r Response) {
	if r.Text != "" || len(r.Calls) > 0 {
		h.add(Message{Role: RoleAssistant, Text: r.Text, Calls: r.Calls}, mark{})
	}
	if r.Usage != (Usage{}) {
		h.reported, h.newer = r.Usage.Input+r.Usage.Output, 0
	}
}

// view returns the messages for a request, which cannot append into the history.
func (h *history) view() []Message { return h.messages[:len(h.messages):len(h.messages)] }

// wholeResults returns the calls whose results are sent as they were.
func (h *history) wholeResults() []string {
	ids := slices.Clone(h.quoted)
	for i, m := range h.messages {
		if m.Role == RoleTool && !h.marks[i].cleared {
			ids = append(ids, m.CallID)
		}
	}
	return ids
}

func (m Message) tokens() int {
	chars := len(m.Text)
	for _, call := range m.Calls {
		chars += len(call.Name) + len(call.Arguments)
	}
	return (chars + charsPerToken/2) / charsPerToken
}
