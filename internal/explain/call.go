package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/secret"
	"github.com/skillsim/skillsim/internal/shell"
)

// A Call is something that an agent might do. An empty Agent is the default one.
type Call struct {
	Agent    string `json:"agent,omitempty"`
	Action   string `json:"action"`
	Resource string `json:"resource"`
}

// String spells the call as the arguments of the explain command.
func (c Call) String() string {
	words := []string{c.Action, c.Resource}
	if c.Agent != "" {
		words = append(words, "--agent", c.Agent)
	}
	return shell.Join(words)
}

// Actions returns the actions that either release's own tools ask for, under all their names.
func Actions() []string {
	return []string{
		"read", "edit", "write", "patch", "shell", "bash", "skill", "subagent", "task", "glob", "grep", "list", "lsp",
		"external_directory", "doom_loop", "webfetch", "websearch", "question", "todowrite", "todoread", "plan_enter", "plan_exit",
	}
}

// Private reports whether a rule's pattern holds a credential or a value from
// outside its file. No example may be made from such a rule.
func Private(r engine.Rule) bool {
	_, credentials := secret.Redact(r.Pattern)
	return credentials > 0 || config.HoldsReference(strings.ReplaceAll(r.AsWritten(), "{env:HOME}", ""))
}

// Examples makes up calls that rules are about.
type Examples struct {
	engine    *engine.Engine
	resources map[string][]string // by action: those that tell the most, if a pattern matches them
}

// NewExamples prefers the engine's own skills and agents as resources.
func NewExamples(e *engine.Engine) Examples {
	files := []string{"notes.txt", ".env", ".env.local", ".env.example"}
	resources := map[string][]string{
		"read": files, "edit": files, "shell": {"make"}, "webfetch": {"https://example.com"}, "external_directory": {"/example/*"},
	}
	for _, skill := range e.Skills() {
		resources["skill"] = append(resources["skill"], skill.ID)
	}
	for _, a := range e.Agents() {
		if !a.Primary() {
			resources["subagent"] = append(resources["subagent"], a.Name)
		}
	}
	slices.Sort(resources["skill"])
	return Examples{e, resources}
}

// maxTries bounds the search for a skill or an agent that a rule decides.
const maxTries = 8

// For returns a call that a rule is about, and if it can, one that the rule decides for the agent.
func (x Examples) For(agent string, r engine.Rule) (c Call, decides bool) {
	c = Call{Agent: agent, Action: permission.Meant(Fill(r.Action, "tool"))}
	var tries []string
	for _, resource := range x.candidates(c.Action, r.Pattern) {
		if len(tries) < maxTries && permission.Match(r.Pattern, resource) {
			tries = append(tries, resource)
		}
	}
	tries = append(tries, Fill(r.Pattern, "example"), Fill(r.Pattern, "0"))
	for _, c.Resource = range tries {
		if d, _ := x.engine.Decide(agent, c.Action, c.Resource); len(d.Matched) > 0 && d.Matched[0] == r {
			return c, true
		}
	}
	c.Resource = tries[0]
	return c, false
}

// candidates spares trying every skill, of which there may be thousands, for every rule.
func (x Examples) candidates(action, pattern string) []string {
	resources := x.resources[action]
	if action != "skill" {
		return resources
	}
	head := permission.Head(pattern)
	first, _ := slices.BinarySearch(resources, head)
	end, _ := slices.BinarySearch(resources, head+"\xff")
	return resources[first:end]
}

var stars = regexp.MustCompile(`\*+`)

// Fill returns the text that pattern matches with word for each run of stars.
func Fill(pattern, word string) string {
	return stars.ReplaceAllLiteralString(strings.ReplaceAll(pattern, "?", "x"), word)
}

// Owned is one of the user's rules, and the agents that it applies to.
type Owned struct {
	engine.Rule
	Agents []string // the default agent first, if it is among them
}

// UsersRules returns each rule that the user wrote, once.
func UsersRules(e *engine.Engine) []Owned {
	var rules []Owned
	index := map[engine.Rule]int{}
	for _, a := range Agents(e) {
		for _, r := range a.Rules {
			if r.Pos.File == "" {
				continue
			}
			if _, seen := index[r]; !seen {
				index[r] = len(rules)
				rules = append(rules, Owned{Rule: r})
			}
			rules[index[r]].Agents = append(rules[index[r]].Agents, a.Name)
		}
	}
	return rules
}

// Agents returns the engine's agents, the default one first.
func Agents(e *engine.Engine) []engine.Agent {
	agents := e.Agents()
	i := slices.IndexFunc(agents, func(a engine.Agent) bool { return a.Name == e.Mode() })
	return slices.Concat(agents[i:i+1], agents[:i], agents[i+1:])
}
