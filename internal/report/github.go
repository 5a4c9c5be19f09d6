package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillsim/skillsim/internal/source"
	"github.com/skillsim/skillsim/internal/suite"
	"github.com/skillsim/skillsim/internal/term"
)

// GitHub drops a step summary of more than 1 MiB.
const (
	maxSummaryBytes = 900 << 10
	maxSectionBytes = 32 << 10
)

// GitHub writes annotations and a step summary for GitHub Actions.
type GitHub struct {
	Out         io.Writer // the step's log
	Workspace   string    // what annotations' paths are relative to
	SummaryFile string    // empty for no summary

	sections strings.Builder
	omitted  int
}

// Add annotates each failing line.
func (g *GitHub) Add(r suite.Result) error {
	if r.Status == suite.Orphan {
		return g.annotate("warning", source.Pos{File: r.Golden}, "Unused golden", []string{r.Reason})
	}
	for i, failure := range r.Failures {
		message := append([]string{failure.Message}, details(failure)...)
		if i == len(r.Failures)-1 && r.Diff != "" {
			message = append(message, strings.Split(strings.TrimSuffix(clip(r.Diff), "\n"), "\n")...)
		}
		if err := g.annotate("error", failure.Pos, title(r), message); err != nil {
			return err
		}
	}
	if r.Bad() {
		g.addSection(r)
	}
	return nil
}

func (g *GitHub) annotate(level string, pos source.Pos, title string, message []string) error {
	for i, line := range message {
		message[i] = strings.ReplaceAll(term.Inert(line), "%", "%25")
	}
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	_, err := fmt.Fprintf(g.Out, "::%s file=%s,line=%d,title=%s::%s\n", level,
		property.Replace(term.Inert(g.relative(pos.File))), max(pos.Line, 1), property.Replace(term.Inert(title)), strings.Join(message, "%0A"))
	return err
}

func (g *GitHub) relative(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if rel, err := filepath.Rel(g.Workspace, abs); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

func (g *GitHub) addSection(r suite.Result) {
	if g.sections.Len() > maxSummaryBytes {
		g.omitted++
		return
	}
	text := clip(heading(r, term.Palette{}) + "\n" + Body(r, term.Palette{}))
	g.sections.WriteString("\n" + fenced("diff", text))
}

// clip cuts a text at the last whole line that fits in a section.
func clip(text string) string {
	if len(text) <= maxSectionBytes {
		return text
	}
	return text[:strings.LastIndexByte(text[:maxSectionBytes], '\n')+1] + "… (the log has the rest)\n"
}

// fenced returns whole lines as a Markdown code block that nothing in them can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + fence + "\n"
}

// Close appends the step summary.
func (g *GitHub) Close(summary suite.Summary) error {
	if g.SummaryFile == "" {
		return nil
	}
	if g.omitted > 0 {
		fmt.Fprintf(&g.sections, "\nThe log has %d more.\n", g.omitted)
	}
	file, err := os.OpenFile(g.SummaryFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "### skillsim: %s\n%s\n", counts(summary), g.sections.String())
	return errors.Join(err, file.Close())
}
