package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// A line is a script line on its way to being a step.
type line struct {
	number int
	text   string
	words  []string // nil if a quote is left open
}

// testscript would expand an unset variable to nothing. So each reference is
// wrapped in two variables of our own, which become a mark where testscript
// expands them and are undone where it does not, inside quotes. A script holds no NUL.
const (
	mark     = "\x00"
	refStart = mark + "start"
	refEnd   = mark + "end"
)

var reference = regexp.MustCompile(`\$(\$|\w+|\{[^{}$'#\s]*\})?`)

func wrapReference(ref string) string {
	if ref == "$$" {
		return ref
	}
	return "${" + refStart + "}" + ref[1:] + "${" + refEnd + "}"
}

func unwrapQuoted(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, "${"+refStart+"}", "$"), "${"+refEnd+"}", "")
}

// tokenize has testscript split lines into words, in which the names of
// variables stand between marks.
//
// testscript is given a derived script with no files, in which every line is an
// argument list of one command that only records it. Its built-in commands, which
// reach the host, are so out of a scenario's reach. A run costs a few files on
// disk, so one serves the lines of many scenarios.
func tokenize(lines []*line) error {
	var script strings.Builder
	for i, l := range lines {
		text := l.text
		if strings.Contains(text, "$") {
			text = reference.ReplaceAllStringFunc(text, wrapReference)
		}
		fmt.Fprintf(&script, "record %d %s\n", i, text)
	}
	dir, err := os.MkdirTemp("", "skillsim-script-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "derived.txtar")
	if err := os.WriteFile(file, []byte(script.String()), 0o600); err != nil {
		return err
	}

	var host scriptHost
	started := false
	host.run(testscript.Params{
		Files:           []string{file},
		WorkdirRoot:     dir,
		ContinueOnError: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = []string{"$=$", refStart + "=" + mark, refEnd + "=" + mark}
			started = true
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"record": func(_ *testscript.TestScript, _ bool, args []string) {
				i, _ := strconv.Atoi(args[0]) // written above
				lines[i].words = args[1:]
			},
		},
	})
	if !started {
		return fmt.Errorf("testscript did not start: %s", strings.TrimSpace(host.log))
	}
	return nil
}

// A scriptHost stands in for a [testing.T].
type scriptHost struct{ log string }

// aborted is how FailNow, which must not return, gets back to run.
type aborted struct{}

func (h *scriptHost) run(params testscript.Params) {
	defer func() {
		if r := recover(); r != nil && r != (aborted{}) {
			panic(r)
		}
	}()
	testscript.RunT(h, params)
}

func (h *scriptHost) Run(_ string, f func(testscript.T)) { f(h) }
func (h *scriptHost) Log(args ...any)                    { h.log = fmt.Sprint(args...) }
func (h *scriptHost) Fatal(args ...any)                  { h.Log(args...); h.FailNow() }
func (h *scriptHost) Skip(args ...any)                   { h.Fatal(args...) }
func (h *scriptHost) FailNow()                           { panic(aborted{}) }
func (h *scriptHost) Parallel()                          {}
func (h *scriptHost) Verbose() bool                      { return false }
