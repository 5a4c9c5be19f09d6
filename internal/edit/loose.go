package edit

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxGuesses is how many near matches of one kind are tried.
	maxGuesses = 100
	// A block is matched by its first and last lines if those between are this
	// alike on average, or if this share of them is the same.
	minSimilarity = 0.65
	minSameLines  = 0.5
)

// findLoose guesses what Old stands for, ever more freely, and takes the first guess that is unique.
func (c Change) findLoose(content string) ([]span, error) {
	fault := ErrNotFound
	for _, guess := range [...]func(content, old string) []string{
		itself, sameTrimmedLines, similarBlock, sameWords, unescaped, trimmed, mostlySameBlocks,
	} {
		guesses := guess(content, c.Old)
		for _, text := range guesses[:min(len(guesses), maxGuesses)] {
			first := strings.Index(content, text)
			if text == "" || first < 0 {
				continue
			}
			if c.All || first == strings.LastIndex(content, text) {
				return occurrences(content, text), nil
			}
			fault = errAmbiguous
		}
	}
	return nil, fault
}

func itself(_, old string) []string  { return []string{old} }
func trimmed(_, old string) []string { return []string{strings.TrimSpace(old)} }

func unescaped(_, old string) []string {
	return []string{strings.NewReplacer(
		`\n`, "\n", `\t`, "\t", `\r`, "\r", `\'`, `'`, `\"`, `"`, "\\`", "`", `\\`, `\`, "\\\n", "\n", `\$`, `$`,
	).Replace(old)}
}

func linesOf(old string) []string { return strings.Split(strings.TrimSuffix(old, "\n"), "\n") }

func sameTrimmed(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// windows returns the runs of n lines that fit.
func windows(content string, n int, fits func(lines []string) bool) []string {
	var found []string
	lines := strings.Split(content, "\n")
	for i := 0; i+n <= len(lines) && len(found) < maxGuesses; i++ {
		if fits(lines[i : i+n]) {
			found = append(found, strings.Join(lines[i:i+n], "\n"))
		}
	}
	return found
}

func sameTrimmedLines(content, old string) []string {
	want := linesOf(old)
	return windows(content, len(want), func(lines []string) bool { return slices.EqualFunc(lines, want, sameTrimmed) })
}

// sameWords finds the words of old, whatever white space parts them: as whole lines, or within one.
func sameWords(content, old string) []string {
	words := strings.Fields(old)
	fits := func(lines []string) bool { return slices.Equal(strings.Fields(strings.Join(lines, " ")), words) }
	found := windows(content, 1, fits)
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", `[ \t]+`)
	if within, err := regexp.Compile(pattern); err == nil {
		found = append(found, within.FindAllString(content, maxGuesses)...)
	}
	return append(found, windows(content, strings.Count(old, "\n")+1, fits)...)
}

// anchored returns the blocks that start and end as want does, and are at most slack lines longer or shorter.
func anchored(content string, want []string, slack int) [][]string {
	const shortest = 3
	var blocks [][]string
	lines := strings.Split(content, "\n")
	for i := 0; len(want) >= shortest && i+shortest <= len(lines); i++ {
		if !sameTrimmed(lines[i], want[0]) {
			continue
		}
		block := lines[i:min(i+len(want)+slack, len(lines))]
		last := slices.IndexFunc(block[shortest-1:], func(line string) bool { return sameTrimmed(line, want[len(want)-1]) })
		if last >= 0 && last+shortest >= len(want)-slack {
			blocks = append(blocks, block[:last+shortest])
		}
	}
	return blocks
}

func similarBlock(content, old string) []string {
	want := linesOf(old)
	var best []string
	var bestScore float64
	for _, block := range anchored(content, want, max(1, len(want)/4)) {
		between := min(len(block), len(want)) - 2
		var score float64
		for i := 1; i <= between; i++ {
			score += similarity(strings.TrimSpace(block[i]), strings.TrimSpace(want[i])) / float64(between)
		}
		if score >= minSimilarity && score > bestScore {
			best, bestScore = block, score
		}
	}
	return []string{strings.Join(best, "\n")}
}

// similarity is 1 for equal lines and 0 for those with nothing in common, blank ones included.
func similarity(a, b string) float64 {
	longer := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	if longer == 0 {
		return 0
	}
	return 1 - float64(levenshtein.ComputeDistance(a, b))/float64(longer)
}

func mostlySameBlocks(content, old string) []string {
	want := linesOf(old)
	var found []string
	for _, block := range anchored(content, want, 0) {
		var same, filled float64
		for i := 1; i < len(want)-1; i++ {
			if strings.TrimSpace(block[i]+want[i]) == "" {
				continue
			}
			if filled++; sameTrimmed(block[i], want[i]) {
				same++
			}
		}
		if same >= filled*minSameLines {
			found = append(found, strings.Join(block, "\n"))
		}
	}
	return found
}
