package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// How often a request is repeated after a transient refusal. Waiting in between
// is the provider's business.
const (
	fewRetries  = 5
	manyRetries = 10
)

const lastStepNotice = "The maximum steps for this turn are used up. Call no more tools, and say what is done and what is left."

// Prompt sends a user message and runs the turn: until the model answers without
// calling a tool, or the user rejects a call. The session can go on after an error.
func (e *Engine) Prompt(ctx context.Context, text string) error {
	if err := e.checkIdle(); err != nil {
		return err
	}
	s := e.current
	if e.prunes() {
		if cleared := s.history.prune(); len(cleared) > 0 {
			e.emit(s, Pruned{Cleared: cleared, Kept: s.history.wholeResults()})
		}
	}
	_, err := e.runTurn(ctx, s, text)
	if errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}

func (e *Engine) checkIdle() error {
	switch {
	case e.opts.Provider == nil:
		return errors.New("engine: no provider")
	case e.running != nil:
		return errors.New("engine: a turn is already running")
	}
	return nil
}

// errInterrupted ends a turn in which the user rejected a call.
var errInterrupted = errors.New("the user rejected a call")

// runTurn returns the model's final answer.
func (e *Engine) runTurn(ctx context.Context, s *session, text string) (string, error) {
	outer := e.running
	e.running = s
	defer func() { e.running = outer }()

	e.rereadInstructions(s)
	s.say(text + e.listingUpdate(s))
	continued := false
	for s.steps = 1; ; s.steps++ {
		response, err := e.nextResponse(ctx, s)
		if err != nil {
			return "", err
		}
		s.history.addResponse(response)
		if len(response.Calls) > 0 {
			if err := e.runCalls(ctx, s, response.Calls); err != nil || e.outOfSteps(s) {
				return response.Text, err
			}
			if slices.ContainsFunc(response.Calls, mayWrite) {
				e.rereadInstructions(s)
			}
			continued = false
			continue
		}
		if e.profile.summarisesEarly || !e.windowFull(&s.history) {
			return response.Text, nil
		}
		if !e.profile.summaryContinues || continued {
			return response.Text, e.summarise(ctx, s, WindowFull)
		}
		continued = true // once: a second full window with no work between would never end
	}
}

// say adds a user message. The mode's instructions travel in it, so that the
// system prompt is the same across modes.
func (s *session) say(text string) {
	if s.agent.reminder != "" {
		text += "\n\n" + s.agent.reminder
		s.history.prefaced = s.history.prefaced || !s.history.hasMessages()
	}
	s.history.addUser(text)
}

func (s *session) atLastStep() bool { return s.agent.steps != nil && s.steps >= *s.agent.steps }

func (e *Engine) outOfSteps(s *session) bool { return e.profile.lastStepEnds && s.atLastStep() }

// nextResponse asks the model, first making room if the window is full, and
// again if the provider says that it is.
func (e *Engine) nextResponse(ctx context.Context, s *session) (Response, error) {
	if e.windowFull(&s.history) {
		if err := e.makeRoom(ctx, s, WindowFull); err != nil {
			return Response{}, err
		}
	}
	for summaries := 0; ; summaries++ {
		response, err := e.complete(ctx, e.request(s))
		switch {
		case !isOverflow(err):
			return response, err
		case !e.summarisesAutomatically():
			return response, fmt.Errorf("%w, and compaction.auto is off", ErrOverflow)
		case summaries > 0 && !e.profile.repeatsOnOverflow, summaries == manyRetries:
			return response, fmt.Errorf("%w, even after a summary", ErrOverflow)
		}
		if err := e.makeRoom(ctx, s, Overflow); err != nil {
			return Response{}, err
		}
	}
}

// makeRoom summarises in mid-turn, and leaves the model something to answer.
func (e *Engine) makeRoom(ctx context.Context, s *session, trigger Trigger) error {
	if err := e.summarise(ctx, s, trigger); err != nil {
		return err
	}
	if h := &s.history; h.messages[len(h.messages)-1].Role != RoleUser {
		s.say(continueRequest)
	}
	return nil
}

func (e *Engine) request(s *session) Request {
	p := e.prefix(s.agent, s.standing())
	system, listed := e.system(s, p)
	req := Request{Session: s.id, Agent: s.agent.Name, System: system, Skills: listed, Tools: p.tools, Messages: s.history.view()}
	if s.atLastStep() {
		req.Messages = append(req.Messages, Message{Role: RoleAssistant, Text: lastStepNotice})
	}
	return req
}

func (e *Engine) complete(ctx context.Context, req Request) (Response, error) {
	retries := fewRetries
	if e.profile.retriesLonger {
		retries = manyRetries
	}
	for attempt := 0; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return Response{}, err
		}
		response, err := e.opts.Provider.Complete(ctx, req)
		if refusal, ok := errors.AsType[*ProviderError](err); !ok || !refusal.Transient() || attempt == retries {
			return response, err
		}
	}
}
