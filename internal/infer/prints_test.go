package infer

import (
	"encoding/json"
	"maps"
	"strconv"
	"testing"

	"github.com/zeebo/xxh3"
)

func TestPrintsAreStoredWholeAndSmall(t *testing.T) {
	t.Parallel()
	prints := Prints{0: true}
	for i := range 50_000 {
		prints[newPrint(xxh3.HashString(strconv.Itoa(i)))] = true
	}
	stored, err := json.Marshal(prints)
	if err != nil || len(stored) > 7*len(prints) {
		t.Errorf("%d prints take %d bytes, %v", len(prints), len(stored), err)
	}
	var read Prints
	if err := json.Unmarshal(stored, &read); err != nil || !maps.Equal(read, prints) {
		t.Errorf("read back %d of %d prints, %v", len(read), len(prints), err)
	}
}
