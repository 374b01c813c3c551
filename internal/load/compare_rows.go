package load

import (
	"context"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/source"
)

// overlap is what a file has of an entry's rows.
type overlap int

const (
	// allAndMore: it begins with all of them.
	allAndMore overlap = iota
	// justThose: it has the same rows.
	justThose
	// firstOnes: it begins as they do, which is all that the hash says.
	firstOnes
)

// rowsMatch is an entry whose rows a file has.
type rowsMatch struct {
	*entry
	overlap overlap
}

// rowsOfFile is a file, and the entries whose rows it has.
type rowsOfFile struct {
	*arrival
	dialect evidence.Dialect
	matches []rowsMatch
}

// compareRows ties to entries the files that their bytes did not show to be moved, grown or saved again.
func (j *job) compareRows(ctx context.Context, c *comparison) error {
	arrivals := slices.DeleteFunc(slices.Clone(j.arrivals), func(a *arrival) bool { return a.opaque || !a.isOpen() })
	if len(arrivals) == 0 {
		return nil
	}
	candidates := c.byRows(arrivals)
	if len(candidates) == 0 {
		return nil
	}
	files := j.readable(ctx, arrivals)
	err := inParallel(ctx, files, func(ctx context.Context, f *rowsOfFile) error { return j.matchRows(ctx, f, candidates) })
	if err != nil {
		return err
	}
	for _, f := range files {
		for _, match := range slices.Backward(f.matches) { // the longest first
			if err := c.tieByRows(ctx, f, match); err != nil {
				return err
			}
		}
	}
	return nil
}

// byRows groups the deliveries that the arrivals may be versions of, by as much of their rows' hash as state keeps.
func (c *comparison) byRows(arrivals []*arrival) map[string][]*entry {
	groupOf := func(e *entry) string { return e.RowsHash[:min(len(e.RowsHash), rowsDigits)] }
	groups := c.unclaimed(groupOf)
	for _, a := range arrivals {
		for _, e := range a.earlier {
			groups[groupOf(e)] = append(groups[groupOf(e)], e)
		}
	}
	delete(groups, "")
	return groups
}

// readable returns the files that have rows, with their dialects.
func (j *job) readable(ctx context.Context, arrivals []*arrival) (files []*rowsOfFile) {
	sources := make([]source.File, len(arrivals))
	for i, a := range arrivals {
		sources[i] = a.File
	}
	for i, scanned := range j.Scanner.ScanEach(ctx, sources, j.Ref.ReadOptions()) {
		if scanned.Err == nil && scanned.File.Rows > 0 {
			files = append(files, &rowsOfFile{arrival: arrivals[i], dialect: scanned.File.Dialect})
		}
	}
	return files
}

func (j *job) matchRows(ctx context.Context, f *rowsOfFile, candidates map[string][]*entry) error {
	atLastLine := 0
	covered, err := j.hashRows(ctx, f.file, f.dialect, func(hash string) {
		atLastLine = len(f.matches)
		for _, e := range candidates[hash[:rowsDigits]] {
			if e.RowsHash == hash[:min(len(hash), len(e.RowsHash))] {
				f.matches = append(f.matches, rowsMatch{e, allAndMore})
			}
		}
	})
	for i := atLastLine; i < len(f.matches); i++ {
		switch covered {
		case everyRow:
			f.matches[i].overlap = justThose
		case upToLimit:
			f.matches[i].overlap = firstOnes
		case unread:
		}
	}
	return err
}

func (c *comparison) tieByRows(ctx context.Context, f *rowsOfFile, match rowsMatch) error {
	a, e := f.arrival, match.entry
	savedAgain := match.overlap == justThose && isContainer(f.dialect)
	if savedAgain && slices.Equal(a.earlier, []*entry{e}) {
		a.kind = moved
		return nil
	}
	mayTie := a.kind == fresh || a.kind == changed && match.overlap == allAndMore
	if !mayTie || c.claimed[e] || !slices.Contains(c.partitionsOf(a), c.partitionOf(e)) {
		return nil
	}
	var k kind
	switch {
	case match.overlap == allAndMore:
		k = changed
	case savedAgain && c.hasNameOf(a, e):
		k = moved
	case match.overlap == justThose:
		k = lookalike
	case !isKey(e.Path) && c.hasNameOf(a, e): // snapshots of a large table often begin alike
		k = alikeAtFirst
	default:
		return nil
	}
	_, err := c.tieIfGone(ctx, a, e, k)
	return err
}

// hasNameOf goes by as much of a name as the entry knows.
func (c *comparison) hasNameOf(a *arrival, e *entry) bool {
	if isKey(e.Path) {
		return e.name == digest(nameDigits, c.nameOf(a.path))
	}
	return c.nameOf(e.Path) == c.nameOf(a.path)
}
