package engine

import (
	"slices"
	"sort"
)

// pruning says when old tool results are cleared.
type pruning string

const (
	pruneByDefault pruning = "on"
	pruneOnRequest pruning = "opt-in"
)

const (
	pruneSparesTurns  = 2      // the latest turns are left alone
	pruneSparesTokens = 40_000 // and so are this many tokens of results before them
	pruneAtLeast      = 20_000 // less is not worth breaking the prefix cache for

	clearedResult = "[Old tool result content cleared]"
)

// A span places a result in the running total of prunable tokens, so that
// finding what to clear is a search, not a walk over the whole session.
type span struct{ index, turn, start, end int }

func (e *Engine) prunes() bool {
	if wanted := e.config.Compaction.Prune; wanted != nil {
		return *wanted && (e.profile.pruning == pruneByDefault || e.profile.pruning == pruneOnRequest)
	}
	return e.profile.pruning == pruneByDefault
}

// prune clears old results between turns, and returns their calls.
func (h *history) prune() (cleared []string) {
	old := h.prunable[:sort.Search(len(h.prunable), func(i int) bool {
		return h.prunable[i].turn > h.turns-pruneSparesTurns
	})]
	if len(old) == 0 {
		return nil
	}
	total := old[len(old)-1].end
	n := sort.Search(len(old), func(i int) bool { return total-old[i].start <= pruneSparesTokens })
	if n == 0 || old[n-1].end-old[0].start <= pruneAtLeast {
		return nil
	}
	h.messages = slices.Clone(h.messages)
	for _, result := range old[:n] {
		h.messages[result.index].Text = clearedResult
		h.marks[result.index].cleared = true
		cleared = append(cleared, h.messages[result.index].CallID)
	}
	h.prunable = h.prunable[n:]
	return cleared
}
