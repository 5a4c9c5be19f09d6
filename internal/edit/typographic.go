package edit

import (
	"regexp"
	"strings"
)

// findTypographic tries the text itself, then its variants, then whole lines whatever they end in.
func (c Change) findTypographic(content string) ([]span, error) {
	spans := occurrences(content, c.Old)
	if len(spans) == 0 {
		spans = matches(content, "("+variants(c.Old)+")")
	}
	if len(spans) == 0 {
		spans = matches(content, wholeLines(c.Old))
	}
	return c.accept(spans)
}

// matches returns the spans of a pattern's first group.
func matches(content, pattern string) []span {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil // the old text is too long to make a pattern of
	}
	var spans []span
	for _, m := range re.FindAllStringSubmatchIndex(content, maxMatches+1) {
		spans = append(spans, span{m[2], m[3]})
	}
	return spans
}

func wholeLines(text string) string {
	const blanks = `[ \t]*`
	text, terminated := strings.CutSuffix(text, "\n")
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = variants(strings.TrimRight(line, " \t\r")) + blanks
	}
	body := strings.Join(lines, `\r?\n`)
	if terminated {
		return `(?m)^(` + body + `\r?\n)`
	}
	return `(?m)^(` + body + `)\r?$`
}

// variants returns a pattern for text in which each quote, dash and space stands for any of its kind.
func variants(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		pattern.WriteString(lookalikes(r))
	}
	return pattern.String()
}

func lookalikes(r rune) string {
	for _, kind := range [...]string{
		"'‘’‚‛", `"“”„‟`, "-‐‑‒–—―−",
		" \u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
	} {
		if strings.ContainsRune(kind, r) {
			return "[" + kind + "]"
		}
	}
	return regexp.QuoteMeta(string(r))
}
