package search

import (
	"errors"
	"regexp"
)

// token matches what must be read as a whole: an escape, a class, a repetition; or a stray brace.
var token = regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\{\d+(?:,\d*)?\}|\{`)

// Compile reads a regular expression as ripgrep does, where that differs from Go
// in everyday use: \w is not only ASCII, \< and \> bound a word, and a stray { is an error.
func Compile(pattern string) (*regexp.Regexp, error) {
	if len(pattern) > maxPattern {
		return nil, errLength
	}
	var fault error
	pattern = token.ReplaceAllStringFunc(pattern, func(t string) string {
		switch t {
		case "{":
			fault = errors.New(`regex parse error: { starts a repetition; write \{ for the character`)
		case `\w`:
			return `[\pL\pM\p{Nd}_]`
		case `\W`:
			return `[^\pL\pM\p{Nd}_]`
		case `\<`, `\>`:
			return `\b`
		}
		return t
	})
	if fault != nil {
		return nil, fault
	}
	return regexp.Compile(pattern)
}
