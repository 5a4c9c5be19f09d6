package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/skillsim/skillsim/internal/project"
)

// Projects gives scenarios their projects as they were at one revision. It copies
// each repository once, and is safe for concurrent use.
type Projects struct {
	rev    string
	mu     sync.Mutex
	copies map[string]copied // by the repository's root
}

type copied struct {
	dir string
	err error
}

// NewProjects returns the projects at rev. The caller must close them.
func NewProjects(rev string) *Projects { return &Projects{rev: rev, copies: map[string]copied{}} }

// Of returns what now was at the revision. For a scenario that has no project,
// that is the repository of the working directory.
func (p *Projects) Of(ctx context.Context, now project.Source) (project.Source, error) {
	if now.Dir == "" && now.Suite == "" {
		now.Suite = project.SuiteDir
	}
	repo, err := now.Open()
	if err != nil {
		return now, err
	}
	root, base := repo.Dirs()
	dir, err := p.copyOf(ctx, root)
	if err != nil {
		return now, fmt.Errorf("%q is no directory, and cannot be read as a revision: %w", p.rev, err)
	}
	below, err := filepath.Rel(root, base)
	if err != nil {
		return now, err
	}
	// A suite in the same place gives a copy the same root and base as the work tree.
	then := now
	then.Dir, then.Suite = "", filepath.Join(dir, below, project.SuiteDir)
	return then, os.MkdirAll(filepath.Join(dir, below), 0o755)
}

func (p *Projects) copyOf(ctx context.Context, root string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, ok := p.copies[root]
	if !ok {
		if c.dir, c.err = os.MkdirTemp("", "skillsim-"); c.err == nil {
			c.err = errors.Join(copyTree(ctx, root, p.rev, c.dir), os.Mkdir(filepath.Join(c.dir, ".git"), 0o755))
		}
		p.copies[root] = c
	}
	return c.dir, c.err
}

// Close removes the copies.
func (p *Projects) Close() {
	for _, c := range p.copies {
		_ = os.RemoveAll(c.dir) // the answer stands even if a temporary file stays
	}
}
