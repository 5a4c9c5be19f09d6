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
func (e *Engine) afterSummary(old *history, summary string) history {
	// A message that the model has not answered yet is not the summary's to replace.
	tail := len(old.messages)
	if old.messages[tail-1].Role == RoleUser && tail > old.settled {
		tail--
	}
	var next history
	if e.profile.summaryKeeps == keepDigest {
		next.addUser(checkpoint(summary, old.messages[e.digestStart(old):]))
		tail = len(old.messages)
	} else {
		next.addUser(summaryQuestion)
		next.add(Message{Role: RoleAssistant, Text: summary}, mark{})
	}
	if e.profile.summaryKeeps == keepTail {
		tail = min(tail, e.tailStart(old))
	}
	if e.profile.keepSkills == keepSkillsAlways {
		next.reloadSkills(old, tail)
	}
	next.summarised = len(next.messages)
	for i := tail; i < len(old.messages); i++ {
		next.add(old.messages[i], old.marks[i])
	}
	next.settled, next.prunable = len(next.messages), nil // pruning stops at a summary
	return next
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

func (e *Engine) recentTokens(otherwise int) int {
	if wanted := e.config.Compaction.KeepTokens; wanted != nil {
		return *wanted
	}
	return otherwise
}

// tailStart returns the first of the latest messages that fit the budget. A
// history that fits whole keeps no tail, or the summary would gain nothing.
func (e *Engine) tailStart(h *history) int {
	budget := e.recentTokens(min(max(e.threshold()/4, minTailTokens), maxRecentTokens))
	maxTurns := e.config.Compaction.KeepTurns
	start, turns := len(h.messages), 0
	for i := len(h.messages) - 1; i >= h.summarised && (maxTurns == nil || turns < *maxTurns); i-- {
		m := h.messages[i]
		if budget -= m.tokens(); budget < 0 {
			break
		}
		if m.Role != RoleTool {
			start = i
		}
		if m.Role == RoleUser {
			turns++
		}
	}
	if start == 0 {
		return len(h.messages)
	}
	return start
}

// digestStart returns the user message from which the budget of recent history
// is met. Short of leaving nothing to summarise, that is the latest turn.
func (e *Engine) digestStart(h *history) int {
	budget := e.recentTokens(maxRecentTokens)
	latestTurn := len(h.messages)
	for i := len(h.messages) - 1; i > h.summarised; i-- {
		m := h.messages[i]
		budget -= Message{Text: digestLine(m)}.tokens()
		if m.Role != RoleUser {
			continue
		}
		if budget <= 0 {
			return i
		}
		if latestTurn == len(h.messages) {
			latestTurn = i
		}
	}
	return latestTurn
}

func checkpoint(summary string, recent []Message) string {
	var b strings.Builder
	b.WriteString("<conversation-checkpoint>\n<summary>\n" + summary + "\n</summary>\n")
	if len(recent) > 0 {
		b.WriteString("<recent-context>\n")
		for _, m := range recent {
			b.WriteString(digestLine(m))
		}
		b.WriteString("</recent-context>\n")
	}
	b.WriteString("</conversation-checkpoint>")
	return b.String()
}

func digestLine(m Message) string {
	switch m.Role {
	case RoleUser:
		return "[User]: " + m.Text + "\n"
	case RoleTool:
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
