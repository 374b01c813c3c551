package load

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/source"
)

// rowsMatch is an entry whose rows a file begins with.
type rowsMatch struct {
	*entry
	// grown means that the file has more.
	grown bool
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
	var lengths []int64
	for rows := range candidates {
		lengths = append(lengths, rows.Length)
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)

	files := j.readable(ctx, arrivals)
	err := inParallel(ctx, files, func(ctx context.Context, f *rowsOfFile) error {
		err := j.hashRows(ctx, f.file, f.dialect, lengths, func(beginning content) { f.match(candidates, beginning, true) })
		f.match(candidates, f.ownRows, false)
		return err
	})
	if err != nil {
		return err
	}
	successors := successorsAmong(files)
	for _, f := range files {
		for _, match := range slices.Backward(f.matches) { // the longest first
			if err := c.tieByRows(ctx, f, match, successors); err != nil {
				return err
			}
		}
	}
	return nil
}

// successorsAmong finds the files that have taken a delivery's path without having its rows.
// Such a file is new after all if those rows turn up in another, as when files are rotated.
func successorsAmong(files []*rowsOfFile) map[*entry]*arrival {
	successors := map[*entry]*arrival{}
	for _, f := range files {
		if len(f.matches) == 0 && len(f.earlier) == 1 {
			successors[f.earlier[0]] = f.arrival
		}
	}
	return successors
}

// rowsKey is as much as state keeps of some rows.
func rowsKey(rows content) content {
	return content{Hash: rows.Hash[:min(len(rows.Hash), rowsDigits)], Length: rows.Length}
}

// byRows groups the deliveries that the arrivals may be versions of.
func (c *comparison) byRows(arrivals []*arrival) map[content][]*entry {
	candidates := slices.DeleteFunc(slices.Clone(c.entries), func(e *entry) bool { return !e.delivered() || c.claimed[e] })
	for _, a := range arrivals {
		candidates = append(candidates, a.earlier...)
	}
	groups := map[content][]*entry{}
	for _, e := range candidates {
		if e.RowsHash != "" {
			key := rowsKey(content{Hash: e.RowsHash, Length: e.RowsLength})
			groups[key] = append(groups[key], e)
		}
	}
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

func (f *rowsOfFile) match(candidates map[content][]*entry, rows content, grown bool) {
	for _, e := range candidates[rowsKey(rows)] {
		if strings.HasPrefix(rows.Hash, e.RowsHash) {
			f.matches = append(f.matches, rowsMatch{e, grown})
		}
	}
}

func (c *comparison) tieByRows(ctx context.Context, f *rowsOfFile, match rowsMatch, successors map[*entry]*arrival) error {
	a, e := f.arrival, match.entry
	savedAgain := !match.grown && isContainer(f.dialect)
	if savedAgain && slices.Equal(a.earlier, []*entry{e}) {
		a.kind = moved
		return nil
	}
	mayTie := a.kind == fresh || a.kind == changed && match.grown
	successor := successors[e]
	taken := c.claimed[e] && successor == nil
	if !mayTie || taken || !slices.Contains(c.partitionsOf(a), c.partitionOf(e)) {
		return nil
	}
	k := lookalike
	switch {
	case match.grown:
		k = changed
	case savedAgain && c.hasNameOf(a, e):
		k = moved
	}
	tied, err := c.tieIfGone(ctx, a, e, k)
	if tied && successor != nil {
		successor.kind, successor.earlier = fresh, nil
		delete(successors, e)
	}
	return err
}

// hasNameOf goes by as much of a name as the entry knows.
func (c *comparison) hasNameOf(a *arrival, e *entry) bool {
	if isKey(e.Path) {
		return e.name == digest(nameDigits, c.nameOf(a.path))
	}
	return c.nameOf(e.Path) == c.nameOf(a.path)
}
