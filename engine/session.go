package engine

import (
	"fmt"
	"strconv"
)

// A session is one conversation.
type session struct {
	id       string
	depth    int // 0 for the user's own
	agent    *agent
	history  history
	children int
	steps    int // requests in the latest turn
}

func (e *Engine) openSession(a *agent) {
	e.current = &session{id: strconv.Itoa(len(e.sessions) + 1), agent: a}
	e.sessions = append(e.sessions, e.current)
}

func (s *session) child(a *agent) *session {
	s.children++
	return &session{id: s.id + "." + strconv.Itoa(s.children), depth: s.depth + 1, agent: a}
}

// Session returns the ID of the current session.
func (e *Engine) Session() string { return e.current.id }

// NewSession starts an empty session in the current mode.
func (e *Engine) NewSession() {
	e.openSession(e.current.agent)
	e.emit(e.current, SessionOpened{e.Mode(), Created})
}

// Resume reopens the nth session, counting from 1, in the mode it was left in.
func (e *Engine) Resume(n int) error {
	if n < 1 || n > len(e.sessions) {
		return fmt.Errorf("there is no session %d; the latest is %d", n, len(e.sessions))
	}
	left := e.current
	e.current = e.sessions[n-1]
	e.emit(e.current, SessionOpened{e.Mode(), Resumed})
	if e.current.agent != left.agent {
		e.emit(e.current, ModeChanged{e.Mode()})
	}
	return nil
}
