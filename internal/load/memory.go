package load

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/compact"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
)

// Memory is what state keeps of a load: its own part of the ledger, as the last apply left it.
type Memory struct {
	Table        catalog.ObjectName `json:"table"`
	TableCreated time.Time          `json:"created_on"`
	// Filled means that the table had rows.
	Filled bool `json:"filled,omitempty"`

	Ledger catalog.ObjectName `json:"ledger,omitzero"`
	// Stamp changes when the ledger's entries become void.
	Stamp string `json:"stamp,omitempty"`
	// LedgerRows is 0 if other loads write to the ledger too. Newest is when a file was last written.
	LedgerRows int64     `json:"ledger_rows,omitempty"`
	Newest     time.Time `json:"newest,omitzero"`
	// Inbox and Terms let a refresh, which sees no configuration, look for new files.
	Inbox inbox `json:"inbox,omitzero"`
	Terms terms `json:"terms,omitzero"`

	// Tombstones lets the next merge tell that its columns have been renamed.
	Tombstones *sqlgen.TombstoneColumns `json:"tombstones,omitempty"`

	Files packedEntries `json:"files,omitempty"`
	// FirstRelease stands in for Files until the first apply after an upgrade.
	FirstRelease []firstReleaseEntry `json:"entries,omitempty"`

	// Directories are those of the zip archives that the last apply listed.
	Directories source.Directories `json:"directories,omitempty"`

	// Snapshot has the files that the last refresh found pending, which are those that a plan names.
	Snapshot []sighted `json:"snapshot,omitempty"`
}

func (m Memory) archives() *source.Archives { return &source.Archives{Known: m.Directories} }

// stampOf is read without a warehouse. The one load of a replaced table can also tell
// from the ledger's size that another state has replaced it since.
func stampOf(ledger *catalog.Table, mode Mode) string {
	size := int64(0)
	if mode == Replace {
		size = ledger.Rows
	}
	return digest(keyDigits, fmt.Sprint(ledger.CreatedOn.UnixNano(), ledger.Comment, size))
}

// isEmpty reports whether no remembered file put rows into the table, so that none can be lost.
func (m Memory) isEmpty() bool {
	delivered := func(p packedEntry) bool { return !p.flags.has(isRejected | hasNoRows) }
	return len(m.FirstRelease) == 0 && !slices.ContainsFunc(m.Files, delivered)
}

// entries returns the remembered entries. What state does not say is taken from now.
func (m Memory) entries(now terms) []*entry {
	entries := make([]*entry, 0, len(m.Files)+len(m.FirstRelease))
	for _, packed := range m.Files {
		entries = append(entries, packed.entry(m.Terms))
	}
	for _, old := range m.FirstRelease {
		entries = append(entries, old.entry(now))
	}
	markSuperseded(entries[len(m.Files):])
	return entries
}

// packedEntry is an entry cut down to what a comparison needs, because state holds thousands.
type packedEntry struct {
	flags   flags
	key     [keyDigits / 2]byte
	name    [nameDigits / 2]byte
	hash    [comparedDigits / 2]byte
	version [versionDigits / 2]byte
	rows    [rowsDigits / 2]byte
	length  int64
	// rowsLength is stored only if it is not 0.
	rowsLength int64
}

type flags uint16

const (
	isRejected flags = 1 << iota
	hasNoRows
	isSuperseded
	isUnwatched
	hasName
	hasVersion
	hasRows
	// The entry was made under another mode than the memory's, or another records_path or rules.
	inOtherMode
	onOtherTerms
	hasRowsLength
)

func (f *flags) set(flag flags, on bool) {
	if on {
		*f |= flag
	}
}

func (f flags) has(flag flags) bool { return f&flag != 0 }

func pack(e *entry, now terms) packedEntry {
	p := packedEntry{length: e.Length, rowsLength: e.RowsLength}
	name := e.name
	if !isKey(e.Path) {
		name = digest(nameDigits, now.nameOf(e.Path))
	}
	rejected := e.Outcome == sqlgen.Rejected
	p.flags.set(isRejected, rejected)
	p.flags.set(hasNoRows, e.Outcome == sqlgen.NoRows)
	p.flags.set(isSuperseded, e.superseded)
	p.flags.set(isUnwatched, e.unwatched)
	p.flags.set(hasName, name != "")
	p.flags.set(hasVersion, e.Version != "")
	p.flags.set(hasRows, e.RowsHash != "")
	p.flags.set(hasRowsLength, e.RowsLength != 0)
	p.flags.set(inOtherMode, !now.madeRowsOf(e))
	p.flags.set(onOtherTerms, now.findsOtherRows(e, e.Path) || rejected && e.Rules != now.Rules)
	unhex(p.key[:], keyOf(e.Path)[len(keyMark):])
	unhex(p.name[:], name)
	unhex(p.hash[:], e.Hash)
	unhex(p.version[:], e.Version)
	unhex(p.rows[:], e.RowsHash)
	return p
}

// unhex fills target from the start of a digest. One that was damaged in the ledger then matches no file.
func unhex(target []byte, digest string) {
	decoded, _ := hex.DecodeString(digest)
	copy(target, decoded)
}

// otherPath is a records_path that no load has.
const otherPath = "?"

func (p packedEntry) entry(made terms) *entry {
	e := &entry{superseded: p.flags.has(isSuperseded), unwatched: p.flags.has(isUnwatched)}
	e.LedgerRow = sqlgen.LedgerRow{
		Outcome: sqlgen.Loaded, Path: keyMark + hex.EncodeToString(p.key[:]), Hash: hex.EncodeToString(p.hash[:]), Length: p.length,
		Mode: string(made.Mode), RecordsPath: made.RecordsPath, Rules: made.Rules, RowsLength: p.rowsLength,
	}
	if p.flags.has(isRejected) {
		e.Outcome = sqlgen.Rejected
	}
	if p.flags.has(hasNoRows) {
		e.Outcome = sqlgen.NoRows
	}
	if p.flags.has(hasName) {
		e.name = hex.EncodeToString(p.name[:])
	}
	if p.flags.has(hasVersion) {
		e.Version = hex.EncodeToString(p.version[:])
	}
	if p.flags.has(hasRows) {
		e.RowsHash = hex.EncodeToString(p.rows[:])
	}
	if p.flags.has(inOtherMode) {
		e.Mode = ""
	}
	if p.flags.has(onOtherTerms) {
		e.RecordsPath = otherPath
	}
	return e
}

// packedEntries are stored as one run of bytes, about 20 to an entry.
type packedEntries []packedEntry

// fixedParts lists the stored parts that follow the flags, but for the lengths.
func (p *packedEntry) fixedParts() [][]byte {
	parts := [][]byte{p.key[:], p.name[:], p.hash[:]}
	if p.flags.has(hasVersion) {
		parts = append(parts, p.version[:])
	}
	if p.flags.has(hasRows) {
		parts = append(parts, p.rows[:])
	}
	return parts
}

func (p *packedEntry) lengths() []*int64 {
	if p.flags.has(hasRowsLength) {
		return []*int64{&p.length, &p.rowsLength}
	}
	return []*int64{&p.length}
}

// MarshalText writes the flags once for each run of entries that share them.
func (entries packedEntries) MarshalText() ([]byte, error) {
	var data []byte
	for len(entries) > 0 {
		run := 1
		for run < len(entries) && entries[run].flags == entries[0].flags {
			run++
		}
		data = binary.AppendUvarint(data, uint64(entries[0].flags))
		data = binary.AppendUvarint(data, uint64(run))
		for _, p := range entries[:run] {
			for _, part := range p.fixedParts() {
				data = append(data, part...)
			}
			for _, length := range p.lengths() {
				data = binary.AppendUvarint(data, uint64(*length))
			}
		}
		entries = entries[run:]
	}
	return compact.Encode(data), nil
}

// UnmarshalText reads what MarshalText wrote.
func (entries *packedEntries) UnmarshalText(text []byte) error {
	data, err := compact.Decode(text)
	stored := bytes.NewReader(data)
	for err == nil && stored.Len() > 0 {
		err = entries.readRun(stored)
	}
	return err
}

func (entries *packedEntries) readRun(stored *bytes.Reader) error {
	shared, flagsErr := binary.ReadUvarint(stored)
	run, err := binary.ReadUvarint(stored)
	if err := errors.Join(flagsErr, err); err != nil {
		return err
	}
	for range run {
		p := packedEntry{flags: flags(shared)}
		for _, part := range p.fixedParts() {
			_, _ = stored.Read(part) // if it is cut off, so is the length
		}
		for _, length := range p.lengths() {
			number, err := binary.ReadUvarint(stored)
			if err != nil {
				return err
			}
			*length = int64(number)
		}
		*entries = append(*entries, p)
	}
	return nil
}
