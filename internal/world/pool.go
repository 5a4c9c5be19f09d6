package world

import (
	"errors"
	"sync"

	"github.com/skillsim/skillsim/internal/vfs"
)

// A Pool makes private worlds whose project is a repository. Once a world is
// closed it empties that one for the next, since the home, the project and .git
// are a third of the files that a small scenario makes. A nil Pool keeps nothing.
type Pool struct {
	mu     sync.Mutex
	idle   []*World
	closed bool
}

// Get returns a world as [NewPrivate] and [World.InitGit] leave it. The caller must close it.
func (p *Pool) Get() (*World, error) {
	if w := p.take(); w != nil {
		return w, nil
	}
	w, err := NewPrivate()
	if err != nil {
		return nil, err
	}
	if err := w.InitGit(Project); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.dir.Mark()
	w.pool = p
	return w, nil
}

func (p *Pool) take() (w *World) {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w, p.idle = p.idle[last], p.idle[:last]
	}
	return w
}

// keep takes back a world's directory, unless the pool is closed.
func (p *Pool) keep(dir *vfs.Dir, hostDir string) error {
	w := &World{FS: dir, HostDir: hostDir, dir: dir}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return w.Close()
	}
	w.pool = p
	p.idle = append(p.idle, w)
	return nil
}

// Close removes the idle worlds.
func (p *Pool) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		w.pool = nil
		err = errors.Join(err, w.Close())
	}
	p.idle, p.closed = nil, true
	return err
}
