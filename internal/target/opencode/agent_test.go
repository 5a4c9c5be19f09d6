package opencode

import (
	"testing"

	"github.com/skillsim/skillsim/internal/permission"
)

func TestDecideHidesCredentials(t *testing.T) {
	rule := permission.Rule{Action: "shell", Pattern: "deploy --token=hunter2hunter2 *", Effect: permission.Deny}
	a := agent{server: &server{}, current: &session{}, modes: []mode{{name: "build", rules: []permission.Rule{rule}}}}
	check, err := a.Decide(t.Context(), "build", "shell", "deploy --token=hunter2hunter2 now")
	if err != nil || check.Rule == nil {
		t.Fatalf("got %+v, %v", check, err)
	}
	if got, want := check.Rule.String(), `shell "deploy --token=REDACTED *" deny`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
