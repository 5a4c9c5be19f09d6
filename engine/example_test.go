package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/skillsim/skillsim/engine"
)

// reader is a model that reads each file the user names, then stops.
type reader struct{}

func (reader) Complete(_ context.Context, req engine.Request) (engine.Response, error) {
	last := req.Messages[len(req.Messages)-1]
	if last.Role != engine.RoleUser {
		return engine.Response{Text: "Done."}, nil
	}
	var response engine.Response
	for name := range strings.FieldsSeq(last.Text) {
		response.Calls = append(response.Calls, engine.ToolCall{ID: name, Name: "read", Arguments: fmt.Sprintf(`{"path":%q}`, name)})
	}
	return response, nil
}

// agreeable is a user who allows every request, once.
type agreeable struct{}

func (agreeable) Approve(_ context.Context, req engine.PermissionRequest) (engine.Reply, error) {
	fmt.Println("asked:", req.Action, req.Resources)
	return engine.Reply{Answer: engine.Once}, nil
}

// noKeys is a hook that denies what the rules would let through.
func noKeys(_ context.Context, _ string, d engine.Decision) engine.Effect {
	if strings.HasSuffix(d.Resource, ".key") {
		return engine.Deny
	}
	return d.Effect
}

func Example() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// notes.md: ok
	// asked: read [.env]
	// .env: ok
	// deploy.key: denied
}

func run() error {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	files, err := engine.OpenDir(dir, "/project")
	if err != nil {
		return err
	}
	defer files.Close()
	for _, name := range []string{"notes.md", ".env", "deploy.key"} {
		if err := files.WriteFile("/project/"+name, []byte("text\n")); err != nil {
			return err
		}
	}

	profile, err := engine.LookupProfile("reference")
	if err != nil {
		return err
	}
	agent, err := engine.New(engine.Options{
		Profile: profile, FS: files, Home: "/home/user", Dir: "/project",
		Provider: reader{}, Approver: agreeable{}, Hooks: []engine.Hook{noKeys},
		Observe: func(_ string, event engine.Event) {
			if result, ok := event.(engine.CallEnded); ok {
				fmt.Printf("%s: %s\n", result.CallID, result.Status)
			}
		},
	})
	if err != nil {
		return err
	}
	return agent.Prompt(context.Background(), "notes.md .env deploy.key")
}
