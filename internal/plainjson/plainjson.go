// Package plainjson writes JSON that leaves <, > and & as they are. Shell lines
// are full of them, and none of the output is meant for a web page.
package plainjson

import (
	"encoding/json"
	"io"
	"strings"
)

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Text encodes a value that cannot fail to: one made of strings, or one that came from JSON.
func Text(value any) string {
	var out strings.Builder
	_ = NewEncoder(&out).Encode(value)
	return strings.TrimSuffix(out.String(), "\n")
}
