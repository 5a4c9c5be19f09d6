package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/edit"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/permission"
	"github.com/skillsim/skillsim/internal/search"
	"github.com/skillsim/skillsim/internal/shell"
	"github.com/skillsim/skillsim/internal/skills"
	"github.com/skillsim/skillsim/internal/suggest"
)

// A Profile is a value for each of the [Behaviours].
type Profile struct {
	name string

	rules  permission.Policy
	layout layout.Policy
	config config.Policy
	skills skills.Policy

	builtins        builtinSet
	externalAsks    bool
	pathResource    pathResource
	alwaysBeatsDeny bool
	alwaysSavesAll  bool
	savesRepository bool
	hidesByLastRule bool

	skillFiles     skillFiles
	missingSkill   missingSkill
	childrenSkills bool
	pinsListing    bool

	otherTools              string
	repairsArguments        bool
	resolvesDirectory       bool
	expandsTilde            bool
	guessesBinary           bool
	capsReads               bool
	readsSmallRaw           bool
	directoriesFirst        bool
	editMatching            edit.Matching
	editMatchesFirst        bool
	editReadsDollars        bool
	editCreates             bool
	globHidden              search.Hidden
	grepsSiblings           bool
	searchesAskOutsideFirst bool
	matchesRace             bool
	cutsSkills              bool

	shell        shell.Policy
	shellRepeats bool
	tailsByBytes bool

	asksOnRepeats    bool
	pinsInstructions bool
	sharesFeedback   bool
	lastStepEnds     bool
	retriesLonger    bool

	stickyModes          bool
	planTools            planTools
	sortsAgents          bool
	readsPlanFlag        bool
	customArePrimary     bool
	delegatesToAny       bool
	findsSubagentFirst   bool
	alwaysSavesAllAgents bool
	nestingNeedsRule     bool
	subagentList         subagentList

	keepSkills        keepSkills
	pruning           pruning
	summarisesEarly   bool
	summaryKeeps      summaryKeeps
	summaryContinues  bool
	summarisesNothing bool
	repeatsOnOverflow bool
}

// ProfileNames returns the names that [LookupProfile] knows.
func ProfileNames() []string { return []string{"reference", "opencode-1", "opencode-2"} }

// LookupProfile returns the profile with that name.
func LookupProfile(name string) (Profile, error) {
	column := slices.Index(ProfileNames(), name)
	if column < 0 {
		return Profile{}, fmt.Errorf("unknown profile %q; %s", name, suggest.Hint(name, ProfileNames()))
	}
	p := Profile{name: name}
	for _, b := range p.behaviours() {
		b.set(b.byProfile[column])
	}
	return p, nil
}

// Name returns the name that p was looked up by.
func (p *Profile) Name() string { return p.name }

// Set changes one behaviour.
func (p *Profile) Set(behaviour, value string) error {
	b, err := p.lookup(behaviour)
	if err != nil {
		return err
	}
	if !slices.Contains(b.Values, value) {
		return fmt.Errorf("%s cannot be %q; %s", behaviour, value, suggest.Hint(value, b.Values))
	}
	b.set(value)
	return nil
}

// Get returns the value of a behaviour, or "" if there is no such behaviour.
func (p *Profile) Get(behaviour string) string {
	b, err := p.lookup(behaviour)
	if err != nil {
		return ""
	}
	return b.get()
}

func (p *Profile) lookup(name string) (binding, error) {
	var names []string
	for _, b := range p.behaviours() {
		if b.Name == name {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return binding{}, fmt.Errorf("unknown behaviour %q; %s", name, suggest.Hint(name, names))
}

// A Behaviour is one way in which agents differ.
type Behaviour struct {
	Name   string
	Doc    string // the subject, then a line "VALUE: what it does" for each value
	Values []string
}

// Behaviours returns every behaviour, related ones together.
func Behaviours() []Behaviour {
	var all []Behaviour
	for _, b := range new(Profile).behaviours() {
		all = append(all, b.Behaviour)
	}
	return all
}

// A binding ties a behaviour to its field in one profile.
type binding struct {
	Behaviour
	byProfile columns
	get       func() string
	set       func(value string)
}

// columns are a behaviour's values in the profiles, in the order of [ProfileNames].
type columns [3]string

// enum binds a field that holds the value itself. Its values are those of the profiles, and others.
func enum[T ~string](field *T, name string, byProfile columns, doc string, others ...string) binding {
	b := binding{Behaviour: Behaviour{Name: name, Doc: strings.ReplaceAll(doc, "\t", "")}, byProfile: byProfile}
	for _, value := range slices.Concat(byProfile[:], others) {
		if !slices.Contains(b.Values, value) {
			b.Values = append(b.Values, value)
		}
	}
	b.get = func() string { return string(*field) }
	b.set = func(value string) { *field = T(value) }
	return b
}

// flag binds a field that is true for one of the profiles' two values.
func flag(field *bool, name, whenTrue string, byProfile columns, doc string) binding {
	b := enum(new(string), name, byProfile, doc)
	whenFalse := b.Values[1-slices.Index(b.Values, whenTrue)]
	b.set = func(value string) { *field = value == whenTrue }
	b.get = func() string {
		if *field {
			return whenTrue
		}
		return whenFalse
	}
	return b
}
