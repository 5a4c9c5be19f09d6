package opencode_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/skillsim/skillsim/engine"
	"github.com/skillsim/skillsim/internal/event"
	"github.com/skillsim/skillsim/internal/fakeprovider"
	"github.com/skillsim/skillsim/internal/shell"
	"github.com/skillsim/skillsim/internal/target"
	"github.com/skillsim/skillsim/internal/target/opencode"
	"github.com/skillsim/skillsim/internal/world"
)

func TestMain(m *testing.M) {
	opencode.RunHelper()
	m.Run()
}

const (
	release1 = "opencode@1.19.5"
	release2 = "opencode@2.2.5"
)

func eachRelease(t *testing.T, test func(t *testing.T, spec string), older ...string) {
	if os.Getenv("SKILLSIM_REAL") == "" {
		t.Skip("set SKILLSIM_REAL=1 to fetch and run real releases")
	}
	for _, spec := range append([]string{release1, release2}, older...) {
		t.Run(spec, func(t *testing.T) { test(t, spec) })
	}
}

// A rig is an agent with a model, a user and a log of events.
type rig struct {
	target.Agent
	t        *testing.T
	ctx      context.Context
	world    *world.World
	script   []any // each an engine.Response or an error
	calls    int
	reply    engine.Reply
	requests []engine.Request
	log      []string
}

func newRig(t *testing.T, files map[string]string) *rig {
	t.Helper()
	w, err := world.New()
	check(t, err)
	t.Cleanup(func() { check(t, w.Close()) })
	check(t, w.InitGit(world.Project))
	for name, content := range files {
		check(t, w.WriteFile(name, []byte(content)))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 60*time.Second)
	t.Cleanup(cancel)
	return &rig{t: t, ctx: ctx, world: w, reply: engine.Reply{Answer: engine.Once}}
}

func (r *rig) tryStart(spec string, options opencode.Options, env map[string]string) error {
	binary, err := opencode.Open(r.ctx, spec, options)
	if err != nil {
		return err
	}
	r.Agent, err = binary.Start(r.ctx, target.Setup{World: r.world, Dir: world.Project, Env: env, Model: r, User: r, Emit: r.emit})
	if err == nil {
		r.t.Cleanup(func() { check(r.t, r.Close()) })
	}
	return err
}

func (r *rig) start(spec string) *rig {
	r.t.Helper()
	check(r.t, r.tryStart(spec, opencode.Options{}, nil))
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Approve(context.Context, engine.PermissionRequest) (engine.Reply, error) {
	return r.reply, nil
}

func (r *rig) Complete(_ context.Context, req engine.Request) (engine.Response, error) {
	if req.Purpose == engine.Summary {
		return engine.Response{Text: "So far."}, nil
	}
	r.requests = append(r.requests, req)
	r.log = append(r.log, fmt.Sprintf("%s request %s %v", req.Session, req.Agent, req.Skills))
	if len(r.script) == 0 {
		return engine.Response{Text: "Done."}, nil
	}
	next := r.script[0]
	r.script = r.script[1:]
	if err, ok := next.(error); ok {
		return engine.Response{}, err
	}
	resp := next.(engine.Response)
	for i := range resp.Calls {
		r.calls++
		resp.Calls[i].ID = fakeprovider.CallID(r.calls)
	}
	return resp, nil
}

func (r *rig) emit(e event.Event) {
	words := []string{string(e.Session), string(e.Kind)}
	switch e.Kind {
	case event.Call:
		words = append(words, fmt.Sprint(e.Call))
	case event.Ask:
		words = append(words, e.Action, strings.Join(e.Resources, ","), e.Reply)
	case event.Result:
		if words = append(words, string(e.Status)); e.Status == event.OK {
			words = append(words, fmt.Sprintf("%q", e.Text))
		}
	case event.Compact, event.Prune:
		words = append(words, string(e.Reason), e.Text, fmt.Sprint("cleared", e.Cleared, "kept", e.Kept))
	default:
		words = append(words, e.Agent, string(e.Reason), e.At, e.Text)
	}
	r.log = append(r.log, strings.ReplaceAll(strings.Join(strings.Fields(strings.Join(words, " ")), " "), world.Home, "~"))
}

// calls is a response with a call for each "tool key=value|key=value".
func calls(specs ...string) engine.Response {
	var resp engine.Response
	for _, spec := range specs {
		name, rest, _ := strings.Cut(strings.ReplaceAll(spec, "~", world.Home), " ")
		args := map[string]string{}
		for pair := range strings.SplitSeq(rest, "|") {
			key, value, _ := strings.Cut(pair, "=")
			args[key] = value
		}
		data, _ := json.Marshal(args)
		resp.Calls = append(resp.Calls, engine.ToolCall{Name: name, Arguments: string(data)})
	}
	return resp
}

func (r *rig) prompt(script ...any) {
	r.t.Helper()
	r.script = script
	check(r.t, r.Prompt(r.ctx, "Go on"))
}

// expect compares the log since the last call, one line an event.
func (r *rig) expect(want string) {
	r.t.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if diff := cmp.Diff(lines, r.log); diff != "" {
		r.t.Errorf("events (-want +got):\n%s", diff)
	}
	r.log = nil
}

const demoSkill = "---\nname: demo\ndescription: A demo\n---\n\nThe body.\n"

func TestRealTools(t *testing.T) {
	eachRelease(t, func(t *testing.T, spec string) {
		r := newRig(t, map[string]string{
			".opencode/skills/demo/SKILL.md": demoSkill, "d/a.txt": "one\n\nthree\n", "d/b.txt": "three\n",
			"opencode.json": `{"permission": {"bash": {"git *": "ask", "rm *": "deny"}}}`,
		}).start(spec)
		check(t, r.AddStub(shell.Stub{Pattern: "git *", Stdout: "clean\n", Exit: 3}))
		r.prompt(
			calls("shell command=git status", "skill id=demo", "read path=~/project/d/a.txt", "shell command=git log",
				"glob pattern=*.txt|path=~/project/d", "grep pattern=three|path=~/project/d", "shell command=rm d/a.txt", "nope a=b"),
			calls("subagent agent=general|prompt=First", "subagent agent=general|prompt=Second"),
			calls("write path=~/project/new.txt|content=made"), engine.Response{Text: "One."}, engine.Response{Text: "Two."},
			calls("shell command=cat new.txt; ls -A .opencode"),
		)
		r.expect(`
			1 request build [demo]
			1 call 1
			1 ask shell git status once
			1 result ok "clean\nexit status 3"
			1 call 2
			1 result ok "The body."
			1 call 3
			1 result ok "one\n\nthree"
			1 call 4
			1 ask shell git log once
			1 result ok "clean\nexit status 3"
			1 call 5
			1 result ok "~/project/d/a.txt\n~/project/d/b.txt"
			1 call 6
			1 result ok "~/project/d/a.txt:3: three\n~/project/d/b.txt:1: three"
			1 call 7
			1 result denied
			1 call 8
			1 result unavailable
			1 request build [demo]
			1 call 9
			1.1 session general subagent
			1.1 request general [demo]
			1.1 call 11
			1.1 result ok ""
			1.1 request general [demo]
			1 result ok "One."
			1 call 10
			1.2 session general subagent
			1.2 request general [demo]
			1 result ok "Two."
			1 request build [demo]
			1 call 12
			1 result ok "madeskills"
			1 request build [demo]`)
	}, "opencode@1.1.34", "opencode@1.1.53")
}

func TestRealSessions(t *testing.T) {
	eachRelease(t, func(t *testing.T, spec string) {
		r := newRig(t, map[string]string{
			"a.txt": "a\n", "opencode.json": `{"default_agent": "docs", "permission": {"bash": "ask"}}`,
			".opencode/agents/docs.md": "---\nmode: primary\nmodel: elsewhere/large\npermission:\n  edit: deny\n---\nWrite docs.\n",
		}).start(spec)
		for action, want := range map[string]string{"shell": "ask", "edit": "deny", "read": "allow"} {
			if got, err := r.Decide(r.ctx, "", action, "a.txt"); err != nil || got.Effect != want {
				t.Errorf("Decide(%s) = %+v, %v; want %s", action, got, err, want)
			}
		}
		r.reply = engine.Reply{Answer: engine.Reject}
		r.prompt(calls("shell command=ls", "read path=~/project/a.txt", "shell command=pwd"))
		r.expect(`
			1 request docs []
			1 call 1
			1 ask shell ls reject
			1 result rejected
			1 call 2
			1 result ok "a"
			1 call 3
			1 ask shell pwd reject
			1 result rejected`)

		check(t, r.Select(r.ctx, "plan"))
		r.reply.Message = "Not now"
		r.prompt(calls("shell command=ls"), &engine.ProviderError{Status: 500, Message: "Down"}, &engine.ProviderError{Status: 400, Message: "No"})
		check(t, r.Compact(r.ctx))
		r.expect(`
			1 mode plan
			1 request plan []
			1 call 4
			1 ask shell ls reject
			1 result rejected
			1 request plan []
			1 request plan []
			1 error provider error
			1 compact manual So far. cleared[]kept[]`)

		check(t, r.NewSession(r.ctx))
		check(t, r.Select(r.ctx, "build"))
		full := calls("read path=~/project/a.txt")
		full.Usage.Input = 199_000
		r.prompt(full)
		r.prompt(&engine.ProviderError{Status: 400, Code: engine.CodeOverflow, Message: "Too long"})
		check(t, r.Resume(r.ctx, 1))
		r.expect(`
			2 session plan new
			2 mode build
			2 request build []
			2 call 5
			2 result ok "a"
			2 compact window full So far. cleared[5]kept[]
			2 request build []
			2 request build []
			2 compact overflow So far. cleared[]kept[]
			2 request build []
			1 session plan resumed
			1 mode plan`)
	})
}
