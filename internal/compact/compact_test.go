package compact

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"
)

func TestBytesComeBackAndNeedNoEscapes(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for size := range 3000 {
		data := make([]byte, size)
		_, _ = random.Read(data[size%3*size/2:]) // which never fails; zeros have a spelling of their own
		text := Encode(data)
		if quoted, _ := json.Marshal(string(text)); len(quoted) != len(text)+2 {
			t.Fatalf("JSON escapes some of %s", text)
		}
		if read, err := Decode(text); err != nil || !bytes.Equal(read, data) {
			t.Fatalf("%x came back as %x, %v", data, read, err)
		}
	}
}
