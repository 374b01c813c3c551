// Package compact writes bytes as short JSON text. Terraform puts private state through base64 twice more, so each byte counts.
package compact

import (
	"encoding/ascii85"
	"io"
	"strings"
)

// JSON would escape five of Ascii85's characters, so they give way to five that it does not use.
var (
	toPlain   = strings.NewReplacer(`"`, "v", `\`, "w", "<", "x", ">", "y", "&", "|")
	fromPlain = strings.NewReplacer("v", `"`, "w", `\`, "x", "<", "y", ">", "|", "&")
)

// Encode takes five characters for four bytes.
func Encode(data []byte) []byte {
	text := make([]byte, ascii85.MaxEncodedLen(len(data)))
	text = text[:ascii85.Encode(text, data)]
	return []byte(toPlain.Replace(string(text)))
}

// Decode reads what Encode wrote.
func Decode(text []byte) ([]byte, error) {
	return io.ReadAll(ascii85.NewDecoder(strings.NewReader(fromPlain.Replace(string(text)))))
}
