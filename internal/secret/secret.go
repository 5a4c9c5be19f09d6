// Package secret takes credentials out of text that is about to be shown or saved.
package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Placeholder stands where a credential was. It needs no escaping in JSON, YAML, a shell line or a script.
const Placeholder = "REDACTED"

// MinLength is the length from which a known credential is replaced wherever it
// stands. A shorter value, such as true or 8080, goes only together with its name.
const MinLength = 6

const (
	// A name such as apiKey, DB_PASSWORD or x-auth-token.
	name = `(?:api[_-]?key|(?:access|private|secret)[_-]?key|token|secret|passw(?:or)?d|passphrase|credentials?|authorization|[_-](?:key|pat|pass|pwd|auth))`
	// A value with no quotes around it. References and wildcards are not credentials.
	bare = `[^\s"'\\,;&|()<>{}\[\]*$` + "`]"
)

// In each shape, the first group is the credential.
var (
	privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)*(.+?)(?:\s|\\n)*(?:-----END |$)`)
	issued     = regexp.MustCompile(`(?:\b|\\n)((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza)[\w-]{16,}|(?:npm|hf)_[A-Za-z0-9]{30,}|A[KS]IA[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`)
	header     = regexp.MustCompile(`(?:(?i:authorization)\\?["']?\s*[:=]\s*\\?["']?(?i:basic|bearer|token)|\bBearer) +([\w.~+/=-]{8,})`)
	login      = regexp.MustCompile(`(?:://|\s(?:-u|--user)[ =])[^\s/:@"']*:([^\s/@"'*${}\\]+)@|\bcurl\s[^\n]*?(?:-u|--user)[ =]["']?[^\s:]+:(` + bare + `+)`)
	quoted     = regexp.MustCompile(`(?i)` + name + `\\?["']?[ \t]*(?::=|[:=])[ \t]*\\?["']([^\s"'\\{$*][^\s"'\\]{5,})\\?["']`)
	assigned   = regexp.MustCompile(`(?i)(?:` + name + `=|(?:--key|--[\w-]*` + name + `)(?: |",\s*"))(` + bare + `{6,})(?:[\s"'\\,;&|)*]|$)`)
	labelled   = regexp.MustCompile(`(?i)` + name + `(?::| =) +(` + bare + `{3,}\d` + bare + `{2,}|` + bare + `{5,}\d)(?:[\s"'\\]|$)`)

	envValue = regexp.MustCompile(`(?m)^[ \t#]*(?:export[ \t]+)?[\w.-]+[ \t]*[=:][ \t]*("(?:[^"\\]|\\.)*"|'[^']*'|[^\r\n]+)|^([^#\s][^\r\n=]*)\r?$`)
)

// Redact replaces what is shaped like a credential, and returns how many it replaced.
// Every line keeps its number.
func Redact(text string) (redacted string, count int) {
	return replace(text, shapes()...)
}

func shapes() []*regexp.Regexp {
	return []*regexp.Regexp{privateKey, issued, header, login, quoted, assigned, labelled}
}

// Find returns the credentials that [Redact] would replace.
func Find(text string) []string {
	var found []string
	for _, shape := range shapes() {
		for _, match := range shape.FindAllStringSubmatch(text, -1) {
			found = append(found, strings.Join(match[1:], ""))
		}
	}
	return found
}

// IsEnv reports whether a file is a .env file.
func IsEnv(file string) bool {
	base := path.Base(file)
	return strings.HasSuffix(base, ".env") || strings.HasPrefix(base, ".env.") || base == ".envrc"
}

// Hide is [Redact] without the count.
func Hide(text string) string {
	text, _ = Redact(text)
	return text
}

// RedactFile is [Redact] for a file's content. Of a .env file it replaces every value.
func RedactFile(file, text string) (redacted string, count int) {
	text, count = Redact(text)
	if IsEnv(file) {
		text, values := replace(text, envValue)
		return text, count + values
	}
	return text, count
}

func replace(text string, shapes ...*regexp.Regexp) (string, int) {
	count := 0
	for _, shape := range shapes {
		var out strings.Builder
		done := 0
		for _, match := range shape.FindAllStringSubmatchIndex(text, -1) {
			group := slices.DeleteFunc(match[2:], func(offset int) bool { return offset < 0 })
			found := text[group[0]:group[1]]
			if strings.Trim(found, "\"'\n") == Placeholder {
				continue
			}
			out.WriteString(text[done:group[0]] + Placeholder + strings.Repeat("\n", strings.Count(found, "\n")))
			done = group[1]
			count++
		}
		text = out.String() + text[done:]
	}
	return text, count
}
