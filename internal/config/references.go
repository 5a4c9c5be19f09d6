package config

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/source"
)

// StandIn fills in for a file that a config refers to and that must not be read.
const StandIn = "not-read"

// WithoutFiles returns a config file with [StandIn] for each {file:PATH} whose
// file is not wanted. It asks about every one that [Load] would read.
func WithoutFiles(home, file string, data []byte, wanted func(file string) bool) []byte {
	var out strings.Builder
	changed := false
	for line := range strings.Lines(source.Text(data)) {
		out.WriteString(fileReference.ReplaceAllStringFunc(strings.ReplaceAll(line, "{file:{env:HOME}", "{file:~"), func(ref string) string {
			if isComment(line) || wanted(layout.Abs(path.Dir(file), layout.Place{Home: home}.ExpandHome(referent(ref)))) {
				return ref
			}
			changed = true
			return StandIn
		}))
	}
	if !changed {
		return data
	}
	return []byte(out.String())
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "//") }

// NamedPaths returns the skill paths and instructions that one config file
// names under any policy, whatever is wrong with the rest of it.
func NamedPaths(home string, data []byte) (skillPaths, instructions []string) {
	l := newLoader(layout.Place{Home: home}, Policy{Lists: true})
	text := envReference.ReplaceAllLiteralString(strings.ReplaceAll(source.Text(data), "{env:HOME}", home), "0")
	if root, ok := l.parse("", fileReference.ReplaceAllLiteralString(text, "0")); ok {
		l.apply(root, permission.ProjectConfig)
	}
	for _, p := range l.config.SkillPaths {
		skillPaths = append(skillPaths, p.Text)
	}
	return skillPaths, l.config.Instructions
}

// A filling is a reference and the value that took its place.
type filling struct{ reference, value string }

// fill notes what a reference at pos stands for, and returns it.
func (l *loader) fill(pos source.Pos, reference, value string) string {
	if l.filled == nil {
		l.filled = map[source.Pos][]filling{}
	}
	if value != "" {
		l.filled[pos] = append(l.filled[pos], filling{reference, value})
	}
	return value
}

// conceal puts the references back into a text taken from pos, since their values may be secret.
func (l *loader) conceal(pos source.Pos, text string) string {
	fillings := l.filled[pos]
	if len(fillings) == 0 {
		return text
	}
	slices.SortFunc(fillings, func(a, b filling) int { return len(b.value) - len(a.value) })
	var pairs []string
	for _, f := range fillings {
		pairs = append(pairs, f.value, f.reference)
		if decoded, err := strconv.Unquote(`"` + f.value + `"`); err == nil {
			pairs = append(pairs, decoded, f.reference)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// HoldsReference reports whether text has an {env:NAME} or a {file:PATH} in it.
func HoldsReference(text string) bool {
	return envReference.MatchString(text) || fileReference.MatchString(text)
}
