package load

import (
	"context"
	"path"
	"slices"

	"terraform-provider-inferred/internal/sqlgen"
)

// kind is what a file is to the ledger.
type kind string

const (
	// known is a delivered file, where it was and as it was.
	known kind = "known"
	// leftOut is a file that was rejected or had no rows, and would fare the same again.
	leftOut kind = "left out"
	// moved has the name and content of a delivered file that is gone.
	moved kind = "moved"
	// lookalike has the content of a delivered file that is gone, under another name.
	lookalike kind = "lookalike"
	// recompressed has, but for its compression, the path or the rare name of a delivered file that is gone and known only by a checksum.
	recompressed kind = "recompressed"
	// changed is at the path of a delivered file, or begins with all of one that is gone.
	changed kind = "changed"
	// reread is a delivered file whose records are now found at another records_path, or in another sheet.
	reread kind = "reread"
	// fresh is any other file.
	fresh kind = "new"
)

// arrival is a file, compared with the entries.
type arrival struct {
	*file
	kind kind
	// earlier has the delivery that the file is, or those that it is a new version of.
	earlier []*entry
	// refusal is the entry that left this content out, if any.
	refusal *entry
}

func (a *arrival) settled() bool { return a.kind == known || a.kind == leftOut }

// isOpen reports whether a later step of the comparison may still tie the file to an entry.
func (a *arrival) isOpen() bool { return a.kind == fresh || a.kind == changed }

// mayHaveMoved reports whether only the user can tell a delivered file from a new one.
func (a *arrival) mayHaveMoved() bool { return a.kind == lookalike || a.kind == recompressed }

// stillThere reports whether an entry's file exists, although the load does not list it.
type stillThere func(context.Context, *entry) (bool, error)

// comparison ties files to entries. Each entry stands for one file at most, so that two
// identical files side by side count as two.
type comparison struct {
	terms
	entries []*entry
	index   pathIndex
	claimed map[*entry]bool
	there   stillThere
}

// compare finds the kind of each file, by its bytes.
func (c *comparison) compare(ctx context.Context, files []*file) ([]*arrival, error) {
	arrivals := c.findSettled(files)
	if c.Mode == Replace { // which loads all the files or none
		return arrivals, nil
	}
	// The surer ties come first, so that a file that has moved frees its path for a new one.
	for _, step := range []func(context.Context, []*arrival) error{c.findMoved, c.findLookalikes, c.findGrown, c.findOverwritten, c.findRecompressed} {
		open := slices.DeleteFunc(slices.Clone(arrivals), func(a *arrival) bool { return !a.isOpen() })
		if len(open) == 0 || len(c.entries) == 0 {
			break
		}
		if err := step(ctx, open); err != nil {
			return nil, err
		}
	}
	return arrivals, nil
}

// newComparison goes by state alone, unless there is then set.
func newComparison(entries []*entry, now terms) *comparison {
	return &comparison{terms: now, entries: entries, index: indexByPath(entries), claimed: make(map[*entry]bool, len(entries)), there: thereByMemory}
}

// findSettled finds the files that have an entry with their path and content.
func (c *comparison) findSettled(files []*file) []*arrival {
	arrivals := make([]*arrival, len(files))
	for i, f := range files {
		a := &arrival{file: f, kind: fresh}
		for _, e := range c.index.at(f) {
			switch {
			case !f.has(e.Hash):
			case !e.delivered():
				a.refusal = e
			case e.superseded || a.kind != fresh:
				c.claimed[e] = true // going back to this content is a change, not a move
			default:
				c.tie(a, e, known)
			}
		}
		if a.kind != known && c.stands(a.refusal) {
			a.kind, a.earlier = leftOut, nil
		}
		arrivals[i] = a
	}
	return arrivals
}

// stands reports whether a file that an entry left out would be left out again.
func (c *comparison) stands(refusal *entry) bool {
	if refusal == nil || refusal.RecordsPath != c.RecordsPath {
		return false
	}
	return refusal.Outcome == sqlgen.NoRows || refusal.Rules == c.Rules
}

func (c *comparison) tie(a *arrival, e *entry, k kind) {
	if (k == known || k == moved) && c.findsOtherRows(e, a.path) {
		k = reread
	}
	a.kind, a.earlier, c.claimed[e] = k, append(a.earlier, e), true
}

// unclaimed groups the deliveries that stand for no file yet.
func (c *comparison) unclaimed(groupOf func(*entry) string) map[string][]*entry {
	groups := map[string][]*entry{}
	for _, e := range c.entries {
		if e.delivered() && !c.claimed[e] {
			groups[groupOf(e)] = append(groups[groupOf(e)], e)
		}
	}
	return groups
}

// tieToGone ties a file to the latest entry of a group whose own file is gone, if there is one.
func (c *comparison) tieToGone(ctx context.Context, a *arrival, groups map[string][]*entry, group string, k kind) error {
	for len(groups[group]) > 0 {
		last := len(groups[group]) - 1
		e := groups[group][last]
		groups[group] = groups[group][:last]
		if tied, err := c.tieIfGone(ctx, a, e, k); tied || err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) tieIfGone(ctx context.Context, a *arrival, e *entry, k kind) (tied bool, err error) {
	there, err := c.there(ctx, e)
	if there || err != nil {
		return false, err
	}
	c.tie(a, e, k)
	return true, nil
}

// tieByContent ties a file to a gone entry with its content, in the first group that has one.
func (c *comparison) tieByContent(ctx context.Context, a *arrival, groups map[string][]*entry, suffixes []string, k kind) error {
	for _, hash := range []string{a.Hash, a.storedHash} {
		for _, suffix := range suffixes {
			if a.kind != fresh || hash == "" {
				break
			}
			if err := c.tieToGone(ctx, a, groups, compared(hash)+suffix, k); err != nil {
				return err
			}
		}
	}
	return nil
}

// findMoved goes by as much of a name as each entry knows: all of it, its digest, or only the key of its path.
func (c *comparison) findMoved(ctx context.Context, arrivals []*arrival) error {
	groups := c.unclaimed(func(e *entry) string {
		switch {
		case !isKey(e.Path):
			return compared(e.Hash) + "/" + c.nameOf(e.Path)
		case e.name != "":
			return compared(e.Hash) + e.name
		default:
			return compared(e.Hash) + e.Path
		}
	})
	for _, a := range arrivals {
		name := c.nameOf(a.path)
		names := []string{"/" + name, digest(nameDigits, name), keyOf(uncompressed(a.path))}
		if err := c.tieByContent(ctx, a, groups, names, moved); err != nil {
			return err
		}
	}
	return nil
}

// byContent keeps partitions apart, since the same bytes give other rows in another.
func (c *comparison) byContent(e *entry) string { return compared(e.Hash) + c.partitionOf(e) }

// partitionOf spells the values in an entry's path. State does not say what they are, so there apply has the last word.
func (c *comparison) partitionOf(e *entry) string {
	hasPathColumns := c.Folders || c.PathPattern != ""
	switch {
	case !isKey(e.Path):
		return c.valuesIn(e.Path)
	case hasPathColumns && e.name != "":
		return e.Path
	default:
		return ""
	}
}

// partitionsOf returns what may follow the hash in the group of a file's earlier versions.
func (c *comparison) partitionsOf(a *arrival) []string {
	return slices.Compact([]string{c.valuesIn(a.path), ""})
}

func (c *comparison) findLookalikes(ctx context.Context, arrivals []*arrival) error {
	groups := c.unclaimed(c.byContent)
	for _, a := range arrivals {
		if err := c.tieByContent(ctx, a, groups, c.partitionsOf(a), lookalike); err != nil {
			return err
		}
	}
	return nil
}

// findGrown finds the files that begin with all of a delivered file that is gone.
func (c *comparison) findGrown(ctx context.Context, arrivals []*arrival) error {
	groups := c.unclaimed(c.byContent)
	var lengths []int64
	for _, group := range groups {
		lengths = append(lengths, group[0].Length)
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)

	beginnings := make(map[*arrival]*[]string, len(arrivals))
	for _, a := range arrivals {
		beginnings[a] = new([]string)
	}
	err := inParallel(ctx, arrivals, func(ctx context.Context, a *arrival) error {
		partitions := c.partitionsOf(a)
		return hashBeginnings(ctx, a.file, lengths, func(hash string) {
			for _, partition := range partitions {
				if groups[hash+partition] != nil {
					*beginnings[a] = append(*beginnings[a], hash+partition)
				}
			}
		})
	})
	if err != nil {
		return err
	}
	for _, a := range arrivals {
		for _, group := range *beginnings[a] {
			if err := c.tieToGone(ctx, a, groups, group, changed); err != nil {
				return err
			}
		}
	}
	return nil
}

// findOverwritten finds the files that have taken the place of a delivered one.
func (c *comparison) findOverwritten(ctx context.Context, arrivals []*arrival) error {
	for _, a := range arrivals {
		for _, e := range c.index.at(a.file) {
			if c.occupies(e) {
				c.tie(a, e, changed)
			}
		}
		for _, e := range c.index.beside(a.file) {
			if !c.occupies(e) {
				continue
			}
			k := changed
			if a.kind == fresh && a.inPlace != "" && e.Length == 0 {
				k = recompressed
			}
			if _, err := c.tieIfGone(ctx, a, e, k); err != nil {
				return err
			}
		}
	}
	return nil
}

// occupies reports whether an entry is the latest delivery from its path, and has not been seen elsewhere.
func (c *comparison) occupies(e *entry) bool { return e.delivered() && !e.superseded && !c.claimed[e] }

// findRecompressed finds the files that may have moved and got another checksum, where no more is known.
// Compressing does that, and so does a copy in parts or under a KMS key.
// A name that several deliveries had is one that the feed gives to new files too.
func (c *comparison) findRecompressed(ctx context.Context, arrivals []*arrival) error {
	arrivals = slices.DeleteFunc(arrivals, func(a *arrival) bool { return a.kind != fresh || a.inPlace == "" })
	if len(arrivals) == 0 {
		return nil
	}
	namesakes := map[string][]*entry{}
	for _, e := range c.entries {
		if e.delivered() && !isKey(e.Path) {
			namesakes[c.nameOf(e.Path)] = append(namesakes[c.nameOf(e.Path)], e)
		}
	}
	for _, a := range arrivals {
		named := namesakes[c.nameOf(a.path)]
		if len(named) != 1 {
			continue
		}
		e := named[0]
		mayBeSame := path.Ext(e.Path) != path.Ext(a.path) || e.RowsLength == a.Size
		if e.Length != 0 || c.claimed[e] || !mayBeSame {
			continue
		}
		if _, err := c.tieIfGone(ctx, a, e, recompressed); err != nil {
			return err
		}
	}
	return nil
}
