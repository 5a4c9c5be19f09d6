package shell

import "cmp"

// Words returns the words of each command of a line, without their quotes, or
// as written where they expand. Commands inside a word are left out.
func Words(line string) [][]string {
	commands, _ := split(line) // a line that does not parse runs nothing
	var all [][]string
	var end uint
	for _, c := range commands {
		if c.offset < end || len(c.words) == 0 {
			continue
		}
		words := make([]string, len(c.words))
		for i, word := range c.words {
			words[i] = cmp.Or(word.value, word.written)
		}
		all, end = append(all, words), c.offset+uint(len(c.head))
	}
	return all
}
