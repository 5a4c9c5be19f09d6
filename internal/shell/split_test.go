package shell_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillsim/skillsim/internal/shell"
)

func TestSplitFindsEveryCommand(t *testing.T) {
	for line, want := range map[string][]string{
		`git status --short && ls -la | wc -l`:   {"git status --short", "ls -la", "wc -l"},
		"echo $(a $(b)) `c` <(d); e":             {"echo $(a $(b)) `c` <(d)", "a $(b)", "b", "c", "d", "e"},
		`for i in $(a); do echo  $i; done`:       {"a", "echo  $i"},
		`f() { a; }; (b) & ! time c`:             {"a", "b", "c"},
		`export A=$(a) B; declare -x C; let i++`: {"export A=$(a) B", "a", "declare -x C", "let i++"},
		`X=1; Y=$(a); >f; [[ -e $(b) ]] # c`:     {"a", "b"},
		`>$(a) b 2>&1 c`:                         {"b c", "a"},
		"a <<E | b\n$(c)\nE":                     {"a", "b", "c"},
		`sh -c 'a; b'`:                           {`sh -c 'a; b'`},
		"a\r\nb é\r\n":                           {"a", "b é"},
		"":                                       nil,
	} {
		commands, err := shell.Split(line)
		must(t, err)
		var got []string
		for _, c := range commands {
			got = append(got, c.Text)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s", line, diff)
		}
	}
}

func TestSplitDescribesCommands(t *testing.T) {
	got, err := shell.Split(`A=1 "g"it 'a b' c\ d ~root "$x" >out && ls d 2>/dev/null; cat <<E` + "\nbody\nE\n")
	must(t, err)
	want := []shell.Command{
		{
			Text: `A=1 "g"it 'a b' c\ d ~root "$x"`, Redirected: `A=1 "g"it 'a b' c\ d ~root "$x" >out`,
			Words: []string{"git", "a b", "c d", "~root", `"$x"`},
		},
		{Text: "ls d", Redirected: "ls d 2>/dev/null", Words: []string{"ls", "d"}, Chained: true},
		{Text: "cat", Redirected: "cat <<E\nbody\nE", Words: []string{"cat"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, err := shell.Split("echo $("); err == nil {
		t.Error("a syntax error was accepted")
	}
}

func TestSave(t *testing.T) {
	for line, want := range map[string]string{
		"git status --short":   "git status *",
		"FOO=1 git log -n 1":   "git log *",
		"git":                  "git *",
		"ls -la":               "ls *",
		"npm run build -- -w":  "npm run build *",
		"npm install left-pad": "npm install *",
		"gh pr view 12":        "gh pr view *",
	} {
		commands, err := shell.Split(line)
		must(t, err)
		if got := commands[0].Save(); got != want {
			t.Errorf("%s saves %q, want %q", line, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, line := range []string{"A=1 a 'b' >c && d | e", "echo `a \\`b\\``", "a <<E\n$(b)\nE", "let i++; export a=(b)"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		commands, _ := shell.Split(line)
		for _, c := range commands {
			if len(c.Words) == 0 || !strings.Contains(line, c.Redirected) || !strings.HasSuffix(c.Save(), " *") {
				t.Errorf("%q gives %+v", line, c)
			}
		}
	})
}
