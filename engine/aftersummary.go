package engine

import (
	"slices"
	"strings"
)

// summaryKeeps says how much recent history follows a summary.
type summaryKeeps string

const (
	keepNothing summaryKeeps = "nothing"
	keepTail    summaryKeeps = "tail"
	keepDigest  summaryKeeps = "digest"
)

const (
	minTailTokens     = 2_000
	maxRecentTokens   = 15_000
	digestResultChars = 1_250
)

// afterSummary returns the history that replaces old.
func (e *Engine) afterSummary(old *history, summary string, trigger Trigger) history {
	var next history
	if e.profile.summaryKeeps == keepDigest {
		next.addCheckpoint(summary, old, e.digestStart(old))
	} else {
		next.addUser(summaryQuestion)
		next.add(Message{Role: RoleAssistant, Text: summary}, mark{})
	}
	end := len(old.messages)
	// An overflow in any turn but the first may send the user's message again.
	repeats := trigger == Overflow && e.profile.repeatsOnOverflow && old.turnAt(old.turnAt(end-1)-1) >= old.summarised
	if repeats {
		end = old.turnAt(end - 1)
	}
	tail := e.tailStart(old, end)
	if e.profile.keepSkills == keepSkillsAlways {
		next.reloadSkills(old, tail)
	}
	next.summarised = len(next.messages)
	for i := tail; i < len(old.messages); i++ {
		next.add(old.messages[i], old.marks[i])
	}
	if repeats {
		next.add(old.messages[end], mark{})
	}
	next.settled, next.prunable = len(next.messages), nil // pruning stops at a summary
	return next
}

// turnAt returns the index of the user message that starts the turn of message i, or -1.
func (h *history) turnAt(i int) int {
	for i >= 0 && h.messages[i].Role != RoleUser {
		i--
	}
	return max(i, -1)
}

// reloadSkills adds the latest load of each skill in old, unless it lies in the tail.
func (h *history) reloadSkills(old *history, tail int) {
	latest := map[string]int{}
	for i, k := range old.marks {
		if k.skill != "" {
			latest[k.skill] = i
		}
	}
	var calls []ToolCall
	for i, m := range old.messages[:tail] {
		if m.Role == RoleAssistant {
			calls = m.Calls
		}
		if k := old.marks[i]; k.skill != "" && latest[k.skill] == i {
			call := calls[slices.IndexFunc(calls, func(c ToolCall) bool { return c.ID == m.CallID })]
			h.add(Message{Role: RoleAssistant, Calls: []ToolCall{call}}, mark{})
			h.add(m, k)
		}
	}
}

// tailStart returns the first message that follows the summary as it is.
func (e *Engine) tailStart(h *history, end int) int {
	last := len(h.messages) - 1
	switch {
	case e.profile.summaryKeeps == keepTail:
		if start := e.fittingFrom(h, end); start > h.summarised && start < end {
			return start // a history that fits whole keeps no tail, or the summary would gain nothing
		}
	case e.profile.summaryKeeps != keepDigest && last >= h.settled && h.messages[last].Role == RoleUser:
		return last // the model has not answered it, so it is not the summary's to replace
	}
	return len(h.messages)
}

// fittingFrom returns the first of the messages before end that together fit the budget for a tail.
func (e *Engine) fittingFrom(h *history, end int) int {
	budget := valueOr(e.config.Compaction.KeepTokens, min(max(e.threshold()/4, minTailTokens), maxRecentTokens))
	turns := valueOr(e.config.Compaction.KeepTurns, end)
	// What an earlier tail holds of a turn without its start does not count.
	first := h.summarised + slices.IndexFunc(h.messages[h.summarised:end], func(m Message) bool { return m.Role == RoleUser })
	start := end
	for i := end - 1; first >= h.summarised && i >= first && turns > 0; i-- {
		m := h.messages[i]
		if budget -= m.jsonTokens(); budget < 0 {
			break
		}
		if m.Role != RoleTool {
			start = i
		}
		if m.Role == RoleUser {
			turns--
		}
	}
	return start
}

// jsonTokens estimates a message as JSON: with its escapes, and the keys around it and each of its calls.
func (m Message) jsonTokens() int {
	const messageKeys, callKeys = 14, 45
	escapes := strings.Count(m.Text, "\n") + strings.Count(m.Text, `"`)
	return m.tokens() + escapes/charsPerToken + messageKeys + callKeys*len(m.Calls)
}

// digestStart returns the start of the turn in which the budget for recent history
// runs out. Short of leaving nothing to summarise, that is the latest turn.
func (e *Engine) digestStart(h *history) int {
	budget := valueOr(e.config.Compaction.KeepTokens, maxRecentTokens)
	last := len(h.messages) - 1
	start := last
	for i := last; i >= h.summarised && budget >= 0; i-- {
		budget -= Message{Text: h.digestLine(i)}.tokens()
		if budget >= 0 && h.messages[i].Role != RoleTool {
			start = i
		}
	}
	for _, i := range [...]int{start, last} {
		if turn := h.turnAt(i); turn > h.summarised {
			return turn
		}
	}
	if h.digested || h.prefaced { // the earlier summary or the reminder is left to summarise
		return h.summarised
	}
	return len(h.messages)
}

// addCheckpoint adds one message: the summary, and old's messages from start on as text.
func (h *history) addCheckpoint(summary string, old *history, start int) {
	var b strings.Builder
	b.WriteString("<conversation-checkpoint>\n<summary>\n" + summary + "\n</summary>\n")
	if h.digested = start < len(old.messages); h.digested {
		b.WriteString("<recent-context>\n")
		for i := start; i < len(old.messages); i++ {
			m, line := old.messages[i], old.digestLine(i)
			b.WriteString(line)
			if m.Role == RoleTool && !old.marks[i].cleared && strings.Contains(line, m.Text) {
				h.quoted = append(h.quoted, m.CallID)
			}
		}
		b.WriteString("</recent-context>\n")
	}
	h.addUser(b.String() + "</conversation-checkpoint>")
}

func (h *history) digestLine(i int) string {
	m := h.messages[i]
	switch {
	case m.Role == RoleUser:
		return "[User]: " + m.Text + "\n"
	case h.marks[i].failed:
		return "[Tool error]: " + m.Text + "\n"
	case m.Role == RoleTool:
		return "[Tool result]: " + shorten(m.Text, digestResultChars, "\n[truncated]") + "\n"
	}
	var b strings.Builder
	if m.Text != "" {
		b.WriteString("[Assistant]: " + m.Text + "\n")
	}
	for _, call := range m.Calls {
		b.WriteString("[Assistant tool call]: " + call.Name + "(" + call.Arguments + ")\n")
	}
	return b.String()
}
