package document

import (
	"bytes"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillsim/skillsim/internal/source"
)

// A Markdown is a file with optional YAML frontmatter.
type Markdown struct {
	Front Node // Missing if there is none
	Body  string

	// What a strict reader would have stumbled on.
	Unclosed bool // there is no closing "---"
	// Rewritten means that a repair of unquoted colons, which also ends lines
	// with LF and gives up at a byte order mark, changes the text.
	Rewritten bool

	file     string
	bom      bool
	repaired bool // a value had an unquoted colon
}

// BOMFault is the fault of a file that a reader which keeps the byte order mark cannot repair.
func (md Markdown) BOMFault() *source.Error {
	if !md.bom || !md.repaired {
		return nil
	}
	return source.Errorf(source.Pos{File: md.file, Line: 1}, "the file has both a byte order mark and a value with an unquoted colon").WithHint("quote the value")
}

// ShapeFault is the fault of frontmatter that is YAML, but not a map.
func (md Markdown) ShapeFault() *source.Error {
	if md.Front.Kind == Map || md.Front.Kind == Missing {
		return nil
	}
	return source.Errorf(md.Front.Pos, "the frontmatter is %s", md.Front.Kind).WithHint(`write it as "key: value" lines, with the space`)
}

// InlineMaps says what the repair of unquoted colons does to a value in braces.
type InlineMaps string

// The choices for a value in braces.
const (
	Kept   InlineMaps = "kept" // unless it is the description
	Quoted InlineMaps = "quoted"
)

// ParseMarkdown splits a file into frontmatter and body. With an error, all
// but Front is still set.
func ParseMarkdown(file string, data []byte, maps InlineMaps) (Markdown, *source.Error) {
	text := source.Text(data)
	md := Markdown{Body: strings.TrimSpace(text), file: file, bom: bytes.HasPrefix(data, []byte("\uFEFF"))}
	fence, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(fence, "---\r") {
		return md, source.Errorf(source.Pos{File: file, Line: 1}, "the lines end with a bare carriage return").WithHint("save the file with LF or CRLF")
	}
	if !openingFence.MatchString(fence) {
		return md, nil
	}
	// The leading newline stands for the fence, so YAML's lines are the file's.
	front, body, closed := strings.Cut("\n"+rest, "\n---")
	md.Body, md.Unclosed = strings.TrimSpace(body), !closed
	if len(front) > maxFrontmatter {
		return md, source.Errorf(source.Pos{File: file, Line: 1}, "the frontmatter is longer than the limit of %d KiB", maxFrontmatter>>10).
			WithHint(`end it with a "---" line, and move long text below that`)
	}
	mended := quoteColons(front, maps)
	md.Rewritten = closed && !md.bom && (mended != front || bytes.HasPrefix(data, []byte("---\r\n")))

	var root yaml.Node
	if parseYAML(front, &root) != nil {
		if !closed {
			return md, yamlError(file, front)
		}
		if parseYAML(mended, &root) != nil {
			return md, yamlError(file, mended)
		}
		md.repaired = true
	}
	if len(root.Content) == 0 {
		return md, nil
	}
	r := yamlReader{file: file}
	node, err := r.node(root.Content[0], 0)
	if err != nil {
		return md, err
	}
	md.Front = node
	return md, nil
}

var (
	plainValueWithColon = regexp.MustCompile(`(?m)^([A-Za-z_]\w*)[ \t]*:[ \t]*([^\s"'].*:.*(?:\n+  .*)*)$`)
	openingFence        = regexp.MustCompile(`^---[ \t]*(ya?ml)?[ \t]*$`)
)

// quoteColons mends the commonest slip, "description: Use when: x".
func quoteColons(front string, maps InlineMaps) string {
	return plainValueWithColon.ReplaceAllStringFunc(front, func(line string) string {
		m := plainValueWithColon.FindStringSubmatch(line)
		if maps == Kept && m[2][0] == '{' && m[1] != "description" {
			return line
		}
		return m[1] + ": '" + strings.ReplaceAll(strings.TrimSpace(m[2]), "'", "''") + "'"
	})
}
