package shell

import (
	"strings"

	"github.com/skillsim/skillsim/internal/permission"
)

// A Stub is what an external program answers in place of being run.
type Stub struct {
	// Pattern is a permission pattern, matched against the command's words
	// joined by spaces. Of several that match, the last wins.
	Pattern string `json:"pattern"`
	Stdout  string `json:"stdout,omitempty"`
	Exit    int    `json:"exit,omitempty"`
}

// names reports whether s answers for some use of program.
func (s Stub) names(program string) bool {
	first, _, _ := strings.Cut(s.Pattern, " ")
	return permission.Match(first, program)
}
