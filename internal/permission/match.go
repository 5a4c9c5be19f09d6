package permission

import (
	"strings"
	"unicode/utf8"
)

// Match reports whether pattern matches all of text. A "*" matches anything,
// slashes included; "?" matches one character; a trailing " *" is optional; a
// backslash stands for a slash. Everything else is literal.
func Match(pattern, text string) bool {
	if pattern == "*" {
		return true
	}
	if head, ok := strings.CutSuffix(pattern, " *"); ok && match(head, text) {
		return true
	}
	return match(pattern, text)
}

// match backtracks to the latest star only, which is enough for whole-string
// wildcards and keeps a pattern with many stars from taking exponential time.
func match(pattern, text string) bool {
	p, t := 0, 0
	afterStar, starEnd := -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, starEnd = p, t
		case p < len(pattern) && pattern[p] == '?':
			p++
			t += runeLen(text[t:])
		case p < len(pattern) && slashed(pattern[p]) == slashed(text[t]):
			p++
			t++
		case afterStar >= 0:
			starEnd += runeLen(text[starEnd:])
			p, t = afterStar, starEnd
		default:
			return false
		}
	}
	return strings.TrimLeft(pattern[p:], "*") == ""
}

func runeLen(s string) int {
	_, n := utf8.DecodeRuneInString(s)
	return n
}

func slashed(c byte) byte {
	if c == '\\' {
		return '/'
	}
	return c
}
