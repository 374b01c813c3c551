package load

import (
	"slices"
	"testing"
)

func TestEntriesAreStoredWholeAndSmall(t *testing.T) {
	t.Parallel()
	var entries packedEntries
	for i := range 1000 {
		p := packedEntry{flags: hasName | hasVersion, length: int64(i)}
		p.flags.set(hasRows|isSuperseded, i%100 == 7)
		for _, part := range p.fixedParts() {
			unhex(part, digest(stagedDigits, string(rune(i)), string(rune(len(part)))))
		}
		entries = append(entries, p)
	}
	text, err := entries.MarshalText()
	if err != nil || len(text) > 27*len(entries) {
		t.Errorf("%d entries take %d bytes, %v", len(entries), len(text), err)
	}
	var read packedEntries
	if err := read.UnmarshalText(text); err != nil || !slices.Equal(read, entries) {
		t.Errorf("read back %d of %d entries, %v", len(read), len(entries), err)
	}
	if err := new(packedEntries).UnmarshalText(text[:len(text)-10]); err == nil {
		t.Error("entries that are cut off were read")
	}
}
