package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Errors of compaction. The session can go on after either.
var (
	ErrNothingToCompact = errors.New("nothing to compact: the session has no new messages")
	ErrOverflow         = errors.New("the conversation does not fit the model's window")
)

// keepSkills says what a loaded skill outlives.
type keepSkills string

const (
	keepSkillsAlways keepSkills = "on"
	keepSkillsNever  keepSkills = "off"
)

const (
	summaryRequest  = "Sum up the conversation so that the work can go on from the summary alone."
	summaryQuestion = "What did we do so far?"
	continueRequest = "Continue if you have next steps."

	maxReservedOutput = 32_000
	marginPercent     = 15
	minMargin         = 16_000 // in a window of twice that or more
)

// Compact replaces the current session's history with the model's summary of it.
func (e *Engine) Compact(ctx context.Context) error {
	if err := e.checkIdle(); err != nil {
		return err
	}
	if h := &e.current.history; len(h.messages) == h.settled && !e.profile.summarisesNothing {
		return ErrNothingToCompact
	}
	return e.summarise(ctx, e.current, Manual)
}

func (e *Engine) summarisesAutomatically() bool {
	return valueOr(e.config.Compaction.Auto, true)
}

// threshold is the token count at which the window is full.
func (e *Engine) threshold() int {
	window, c := e.opts.Limit.Context, e.config.Compaction
	switch {
	case !e.profile.summarisesEarly:
		return window - min(e.opts.Limit.Output, maxReservedOutput)
	case c.BufferPercent != nil:
		return window - window**c.BufferPercent/100
	case c.Buffer != nil && *c.Buffer < window:
		return window - *c.Buffer
	case window >= 2*minMargin:
		return window - max(window*marginPercent/100, minMargin)
	}
	return window - window*marginPercent/100
}

func (e *Engine) fillsWindow(tokens int) bool {
	return e.opts.Limit.Context > 0 && e.summarisesAutomatically() && tokens >= e.threshold()
}

// windowFull reports whether h must be summarised before the model is asked again.
func (e *Engine) windowFull(h *history) bool {
	if h.reported == 0 {
		return false
	}
	if e.profile.summarisesEarly {
		return e.fillsWindow(h.reported + h.newer)
	}
	return e.fillsWindow(h.reported)
}

func (e *Engine) summarise(ctx context.Context, s *session, trigger Trigger) error {
	old := &s.history
	response, err := e.complete(ctx, Request{
		Purpose:  Summary,
		Session:  s.id,
		Agent:    s.agent.Name,
		Messages: append(old.view(), Message{Role: RoleUser, Text: summaryRequest}),
	})
	if isOverflow(err) {
		return fmt.Errorf("%w, even to be summarised", ErrOverflow)
	}
	if err != nil {
		return err
	}
	next := e.afterSummary(old, response.Text, trigger)
	kept := next.wholeResults()
	cleared := without(old.wholeResults(), kept)
	s.history = next
	e.emit(s, Compacted{Trigger: trigger, Summary: response.Text, Cleared: cleared, Kept: kept})

	if trigger != Manual && e.profile.summaryKeeps == keepNothing && e.fillsWindow(next.newer) {
		return fmt.Errorf("%w: about %d tokens are left after a summary, and there is room for %d", ErrOverflow, next.newer, e.threshold())
	}
	return nil
}

func without(all, some []string) []string {
	drop := make(map[string]bool, len(some))
	for _, id := range some {
		drop[id] = true
	}
	return slices.DeleteFunc(all, func(id string) bool { return drop[id] })
}

func isOverflow(err error) bool {
	refusal, ok := errors.AsType[*ProviderError](err)
	return ok && refusal.Code == CodeOverflow
}
