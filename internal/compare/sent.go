package compare

import (
	"fmt"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/fakeprovider"
)

// Sent holds, by script line, what the model was sent that the request before
// did not have. So it grows with the session, not with its square.
type Sent map[int]string

// observe adds a request that a line caused.
func (s Sent) observe(line int, req fakeprovider.Request) {
	var previous engine.Request
	if req.Previous != nil {
		previous = *req.Previous
	}
	var b strings.Builder
	if req.System != previous.System {
		section(&b, "system", req.System)
	}
	for _, tool := range only(req.Tools, previous.Tools, func(t engine.ToolSpec) string { return fmt.Sprint(t) }) {
		section(&b, "tool "+tool.Name, tool.Description+"\n"+tool.Schema)
	}
	for _, tool := range only(previous.Tools, req.Tools, func(t engine.ToolSpec) string { return t.Name }) {
		section(&b, "tool "+tool.Name, "(no longer offered)")
	}
	messages := req.Messages
	if !req.Rewrites {
		messages = messages[min(len(previous.Messages), len(messages)):]
	}
	for _, message := range messages {
		section(&b, string(message.Role), message.Text)
		for _, call := range message.Calls {
			section(&b, "call "+call.Name, call.Arguments)
		}
	}
	s[line] += b.String()
}

// section names the part on every line, so that a changed line says where it is.
func section(b *strings.Builder, name, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintf(b, "%s: %s\n", name, line)
	}
}

func sentEdits(steps *[2]step) []Edit {
	var edits []Edit
	for _, line := range changedLines(steps[Before].sent, steps[After].sent) {
		side := Before
		if line[0] == '+' {
			side = After
		}
		edits = append(edits, newEdit(side, Request, line[1:]))
	}
	return edits
}
