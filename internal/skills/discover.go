package skills

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/layout"
	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/vfs"
)

// shallowDepth is how many directories deep a shallow scan looks.
const shallowDepth = 6

type scanner struct {
	place   layout.Place
	policy  Policy
	config  *config.Config
	seen    map[string]bool // files, since roots may overlap
	found   map[string]Skill
	skipped []Skipped
	dirs    []string
}

// Discover scans the roots of an agent at place, given its sources of config.
func Discover(place layout.Place, sources []layout.Source, cfg *config.Config, policy Policy) *Catalog {
	place.FS = vfs.Metered(place.FS)
	s := scanner{
		place:  place,
		policy: policy,
		config: cfg,
		seen:   map[string]bool{},
		found:  map[string]Skill{},
	}
	for _, r := range roots(place, sources, cfg.SkillPaths) {
		s.scan(r)
	}
	return s.catalog()
}

func (s *scanner) scan(r root) {
	if r.shared && s.policy.ResolveShared {
		if resolved, err := s.place.FS.RealPath(r.path); err == nil {
			r.path = resolved
		}
	}
	var candidates []vfs.Entry
	before := len(s.skipped)
	err := vfs.Walk(s.place.FS, r.path, true, func(entry vfs.Entry) error {
		switch {
		case entry.Err != nil:
			s.skip("", Unreadable, source.Unreadable(entry.Path, entry.Err).WithHint("mend or remove the link"))
		case entry.Dir && (entry.Name == ".git" || entry.Name == "node_modules" && s.policy.Shallow):
			return fs.SkipDir
		case !entry.Dir && (strings.EqualFold(entry.Name, FileName) || entry.Depth == 1 && path.Ext(entry.Name) == ".md"):
			candidates = append(candidates, entry)
		}
		return nil
	})
	if errors.Is(err, vfs.ErrRepeats) {
		candidates, s.skipped = nil, s.skipped[:before]
	}
	s.noteRootError(r, err)

	slices.SortFunc(candidates, func(a, b vfs.Entry) int { return cmp.Compare(a.Rel, b.Rel) })
	skillDirs := map[string]bool{}
	for _, c := range candidates {
		if c.Name == FileName {
			skillDirs[path.Dir(c.Rel)] = true
		}
	}
	for _, c := range candidates {
		if s.seen[c.Path] {
			continue
		}
		if why := s.passedOver(r, c, skillDirs); why != "" {
			s.skip("", NotScanned, source.Errorf(source.Pos{File: c.Path}, "%s", why))
			continue
		}
		s.seen[c.Path] = true
		if c.Name == FileName {
			s.dirs = append(s.dirs, path.Dir(c.Path))
		}
		s.load(c)
	}
}

func (s *scanner) noteRootError(r root, err error) {
	switch {
	case err == nil:
	case r.namedAt.File != "":
		why := source.Errorf(r.namedAt, "skill path %s", source.Unreadable(r.path, err)).WithHint("correct or remove the entry")
		s.skipped = append(s.skipped, Skipped{Cause: Unreadable, Why: why, Root: r.path})
	case !errors.Is(err, fs.ErrNotExist) || s.place.Exists(r.path):
		s.skip("", Unreadable, source.Unreadable(r.path, err).WithHint("mend or remove the link"))
	}
}

// passedOver says why the scan does not take a file for a skill, or returns "".
func (s *scanner) passedOver(r root, file vfs.Entry, skillDirs map[string]bool) string {
	switch {
	case file.Name != FileName && file.Depth > 1:
		return "the file must be named " + FileName + ", in those capitals"
	case file.Name != FileName && !s.policy.Flat:
		return "a skill must be a directory with a " + FileName
	case file.Name[0] == '.':
		return "a hidden file is not scanned"
	case s.policy.Shallow && file.Depth-1 > shallowDepth:
		return "it lies more than six directories deep"
	case s.policy.Shallow && skillDirs["."] && file.Rel != FileName:
		return "the " + FileName + " of the root itself hides it"
	}
	for dir := path.Dir(file.Rel); dir != "."; dir = path.Dir(dir) {
		name := path.Base(dir)
		if name[0] == '.' && (s.policy.Shallow || !r.shared) || s.policy.Shallow && (name == "venv" || name == "__pycache__") {
			return "directory " + name + " is not scanned"
		}
		if s.policy.Shallow && skillDirs[path.Dir(dir)] {
			return "it lies inside another skill"
		}
	}
	return ""
}

func (s *scanner) load(file vfs.Entry) {
	data, err := s.place.FS.ReadFile(file.Path)
	if err != nil {
		s.skip("", Unreadable, source.Unreadable(file.Path, err))
		return
	}
	skill, fault := parse(file, data, s.policy)
	if fault != nil {
		fault.Message += ", so the skill is skipped"
		s.skip(skill.ID, Invalid, fault)
		return
	}
	if policy, ok := s.config.Forbids(config.UseSkill, skill.ID); ok {
		s.skip(skill.ID, Removed, source.Errorf(source.Pos{File: skill.File}, "the policy at %s removes it", policy.Pos))
		return
	}
	if earlier, taken := s.found[skill.ID]; taken {
		why := source.Errorf(source.Pos{File: earlier.File}, "%s has the same ID and wins", skill.File)
		if s.policy.Race {
			skill.rivals = earlier.rivals
			skill.rivals = append(skill.rivals, earlier.Body)
			why.Message = skill.File + " has the same ID, and either may win"
		}
		s.skip(skill.ID, Shadowed, why)
	}
	s.found[skill.ID] = skill
}

func (s *scanner) skip(id string, cause Cause, why *source.Error) {
	s.skipped = append(s.skipped, Skipped{ID: id, Cause: cause, Why: why})
}

func (s *scanner) catalog() *Catalog {
	c := &Catalog{Skipped: s.skipped, Dirs: s.dirs, byID: map[string]int{}, byDir: map[string]int{}}
	for _, skill := range s.found {
		c.Skills = append(c.Skills, skill)
	}
	if len(c.Skills) > 1 {
		collator := collate.New(language.Und)
		slices.SortFunc(c.Skills, func(a, b Skill) int {
			return cmp.Or(collator.CompareString(a.ID, b.ID), cmp.Compare(a.ID, b.ID))
		})
	}
	for i, skill := range c.Skills {
		c.byID[skill.ID] = i
		if !skill.Flat {
			c.byDir[skill.Dir()] = i
		}
	}
	return c
}
