package skillsim_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/skillsim/skillsim/internal/scenario"
)

const (
	referencePage = "docs/reference-profile.md"
	statements    = 36
)

var (
	statementItem = regexp.MustCompile(`(?m)^(\d+)\. .*(?:\n +\S.*)*`)
	scenarioLink  = regexp.MustCompile(`\]\(([^)]*\.txtar)\)`)
)

func TestEveryStatementHasAScenario(t *testing.T) {
	items := statementItem.FindAllStringSubmatch(readFile(t, referencePage), -1)
	if len(items) != statements {
		t.Errorf("%s has %d statements, want %d", referencePage, len(items), statements)
	}
	for i, item := range items {
		if item[1] != strconv.Itoa(i+1) {
			t.Errorf("statement %d is numbered %s", i+1, item[1])
		}
		if !scenarioLink.MatchString(item[0]) {
			t.Errorf("statement %s links to no scenario", item[1])
		}
	}
}

func TestLinkedScenariosAssertOnReference(t *testing.T) {
	asserting := map[string]bool{}
	for _, tr := range loadTrials(t) {
		if tr.profile == reference {
			asserting[filepath.Clean(tr.file.Path)] = slices.ContainsFunc(tr.scenario.Steps, func(s scenario.Step) bool {
				return s.Role == scenario.Assertion && s.AppliesTo(reference)
			})
		}
	}
	for _, link := range scenarioLink.FindAllStringSubmatch(readFile(t, referencePage), -1) {
		if !asserting[filepath.Join(filepath.Dir(referencePage), link[1])] {
			t.Errorf("%s links to %s, which is missing or asserts nothing under %s", referencePage, link[1], reference)
		}
	}
}
