package opencode

import (
	"slices"

	"github.com/skillsim/skillsim/internal/sandbox"
	"github.com/skillsim/skillsim/internal/target"
)

// An Exporter is an agent of a real binary.
type Exporter interface {
	// Export runs the binary's own export command on the open session.
	Export() ([]byte, error)
}

func (a *agent) Export() ([]byte, error) {
	s, at := a.server, a.server.process.Layout
	data, err := s.process.Output(sandbox.Command{
		Args: slices.Concat([]string{at.Bin + "/opencode"}, a.traits.export, []string{a.current.serverID}),
		// Away from the scenario's config, whose mask has been lifted.
		Env:     append(s.environ(target.Setup{}, nil), "HOME="+at.Scratch+"/tmp"),
		Dir:     at.Scratch + "/tmp",
		Scratch: []string{at.Scratch + "/tmp"},
	})
	if err != nil {
		return nil, s.withLog(err)
	}
	return data, nil
}
