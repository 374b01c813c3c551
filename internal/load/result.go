package load

import (
	"fmt"
	"slices"
	"time"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// Result is what an apply did.
type Result struct {
	Memory Memory
	Totals Totals
	// Changes counts the rows that this apply changed.
	Changes snowflake.Changes
	// LoadedAt is when the latest of the load's files was loaded, or zero if that is unknown.
	LoadedAt time.Time
	// Summary says what became of the first few files that were pending or are still rejected.
	Summary  map[string]string
	Warnings finding.List
}

// Totals add up a load's entries in the ledger.
type Totals struct {
	RowsLoaded, RowsRejected, FilesLoaded, FilesRejected int64
}

// ownEntries returns the entries that the load remembers, or that are at the paths of its files.
func (j *job) ownEntries(entries, remembered []*entry) []*entry {
	listed := make(map[string]bool, len(j.arrivals))
	for _, a := range j.arrivals {
		listed[a.key], listed[a.firstKey] = true, true
	}
	own := make(map[sighting]bool, len(remembered))
	for _, e := range remembered {
		own[e.sighting()] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		seen := e.sighting()
		return !listed[seen.key] && !own[seen]
	})
}

func (j *job) result(l *ledger, prior Memory) Result {
	now := j.terms
	remembered := prior.entries(now)
	own := j.ownEntries(l.entries(), remembered)
	j.noteWatched(own, remembered)
	result := Result{Changes: j.changes, Summary: j.summary(remembered), Warnings: j.warnings}
	result.Memory = Memory{
		Table: j.Ref.Table, TableCreated: l.tableCreated, Filled: l.filled,
		Ledger: j.Ref.Ledger, Stamp: stampOf(l.table, j.Mode), Inbox: j.inbox(), Terms: now,
		Directories: j.archives.Listed(),
	}
	if len(own) == len(l.entries()) {
		result.Memory.LedgerRows, result.Memory.Newest = l.table.Rows, j.newest()
	}
	if tombstones := j.tombstones(); tombstones != nil {
		result.Memory.Tombstones = &tombstones.TombstoneColumns
	}
	for _, e := range own {
		result.Memory.Files = append(result.Memory.Files, pack(e, now))
		result.Totals.RowsLoaded += e.RowsLoaded
		result.Totals.RowsRejected += e.RowsRejected
		if e.delivered() {
			result.Totals.FilesLoaded++
		}
		if e.Outcome == sqlgen.Rejected {
			result.Totals.FilesRejected++
		}
		if e.Outcome == sqlgen.Loaded && e.At.After(result.LoadedAt) {
			result.LoadedAt = e.At
		}
	}
	return result
}

// noteWatched marks the entries that the patterns may no longer reach, and gives the others their files' versions.
func (j *job) noteWatched(own, remembered []*entry) {
	repatterned := !slices.Equal(j.Proven, j.Files)
	before := make(map[sighting]*entry, len(remembered))
	for _, e := range remembered {
		before[e.sighting()] = e
	}
	for _, e := range own {
		earlier := before[e.sighting()]
		e.unwatched = repatterned || earlier != nil && earlier.unwatched
	}
	index := indexByPath(own)
	for _, a := range j.arrivals {
		for _, e := range index.at(a.file) {
			e.unwatched = false
			if a.has(e.Hash) {
				e.Version = a.version
			}
		}
	}
}

// moreFiles is the summary's key for the files that it has no room for.
const moreFiles = "..."

// summary puts what went wrong first.
func (j *job) summary(remembered []*entry) map[string]string {
	type line struct{ name, text string }
	var faults, others []line
	said := map[*arrival]bool{}
	say := func(a *arrival, row sqlgen.LedgerRow, earlier bool) {
		said[a] = true
		if row.Outcome == sqlgen.Rejected || row.RowsRejected > 0 {
			faults = append(faults, line{a.Name, describeOutcome(row, earlier)})
		} else {
			others = append(others, line{a.Name, describeOutcome(row, earlier)})
		}
	}
	for _, d := range j.deliveries {
		say(d.arrival, d.ledgerRow(j.terms), d.outcome == sqlgen.Found)
	}
	for _, a := range j.moves {
		say(a, a.earlier[0].LedgerRow, true)
	}
	index := indexByPath(remembered)
	for _, a := range j.arrivals {
		wasKnown := slices.ContainsFunc(index.at(a.file), func(e *entry) bool { return a.has(e.Hash) })
		switch {
		case said[a]:
		case a.kind == leftOut && a.refusal.Outcome == sqlgen.Rejected:
			say(a, a.refusal.LedgerRow, true)
		case a.kind == known && !wasKnown:
			say(a, a.earlier[0].LedgerRow, true)
		}
	}
	lines := slices.Concat(faults, others)
	summary := map[string]string{}
	for _, l := range lines[:min(len(lines), sqlgen.MaxShownFiles)] {
		summary[l.name] = l.text
	}
	if more := len(lines) - len(summary); more > 0 {
		summary[moreFiles] = fmt.Sprintf("and %d more, which are in %s", more, j.Ref.Ledger)
	}
	return summary
}

func describeOutcome(row sqlgen.LedgerRow, earlier bool) string {
	switch row.Outcome {
	case sqlgen.Rejected:
		return "rejected: " + row.Note
	case sqlgen.NoRows:
		return "passed over: no rows"
	}
	text := "loaded: " + finding.Plural(row.RowsLoaded, "row")
	if earlier {
		text = "loaded earlier: " + finding.Plural(row.RowsLoaded, "row")
	}
	if row.RowsRejected > 0 {
		text += fmt.Sprintf(", %d rejected: %s", row.RowsRejected, row.Note)
	}
	return text
}
