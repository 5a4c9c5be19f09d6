package skillsim_test

import (
	"os"
	"strings"
	"testing"

	"github.com/skillsim/skillsim/internal/scenario"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/skillsimtest"
)

const reference = "reference"

func TestConformance(t *testing.T) {
	skillsimtest.Run(t, ".", skillsimtest.Options{NoSkips: true})
}

// A trial is a scenario under one of its profiles.
type trial struct {
	file     suite.File
	scenario *scenario.Scenario
	profile  string
	text     string // its name and archive, in lower case
}

func loadTrials(t *testing.T) []trial {
	t.Helper()
	selection, err := suite.Select([]string{suite.ScriptsDir})
	if err != nil {
		t.Fatal(err)
	}
	var inputs []scenario.Input
	for _, f := range selection.Files {
		inputs = append(inputs, scenario.Input{Path: f.Path, Data: []byte(readFile(t, f.Path))})
	}
	var trials []trial
	for i, parsed := range scenario.ParseAll(inputs) {
		if parsed.Err != nil {
			t.Fatal(parsed.Err)
		}
		file := selection.Files[i]
		text := strings.ToLower(file.Name + "\n" + string(inputs[i].Data))
		for _, profile := range parsed.Scenario.Profiles {
			trials = append(trials, trial{file, parsed.Scenario, profile, text})
		}
	}
	return trials
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
