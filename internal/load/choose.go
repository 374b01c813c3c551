package load

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/sqlgen"
)

// choose decides, by the load's settings, which arrivals are delivered and which have only moved.
func (j *job) choose(ctx context.Context, c *comparison) error {
	if j.Mode == Replace {
		j.chooseAllOrNone(c.entries)
		return nil
	}
	if err := j.compareRows(ctx, c); err != nil {
		return err
	}
	var changes, doubts finding.List
	for _, a := range j.arrivals {
		appending := j.Mode == Append
		switch {
		case a.settled():
		case a.kind == moved, appending && a.mayHaveMoved() && j.OnUncertain == SkipUncertain:
			j.moves = append(j.moves, a)
		case appending && a.mayHaveMoved() && j.OnUncertain == RefuseUncertain:
			doubts = append(doubts, a.likeness())
		case appending && a.isNewVersion() && j.OnChange == RefuseChange:
			changes = append(changes, a.change())
		default:
			j.deliver(a)
		}
	}
	if j.Mode == Append {
		j.noteCopies()
	}
	return errors.Join(stop(changes, changedAdvice), stop(doubts, uncertainAdvice))
}

func (j *job) deliver(a *arrival) { j.deliveries = append(j.deliveries, &delivery{arrival: a}) }

func (a *arrival) isNewVersion() bool { return a.kind == changed || a.kind == reread }

func (a *arrival) likeness() finding.Finding {
	if a.kind == recompressed {
		return a.finding(Uncertain, "it may be %s with another compression or a new checksum, but that file's content is not known", describe(a.earlier[0]))
	}
	return a.finding(Uncertain, "it has the same content as %s, which is gone, so it may be that file renamed or a new delivery", describe(a.earlier[0]))
}

func (a *arrival) change() finding.Finding {
	if a.kind == reread {
		return a.finding(Changed, "it was loaded with another records_path or sheet, so its rows have changed")
	}
	if e := a.earlier[0]; !slices.Contains([]string{a.path, a.key, a.firstKey}, e.Path) {
		return a.finding(Changed, "it is %s, moved and changed", describe(e))
	}
	return a.finding(Changed, "it has changed since it was loaded")
}

func describe(e *entry) string {
	if isKey(e.Path) {
		return "a loaded file"
	}
	return "the loaded file " + e.Path
}

// noteCopies warns of a new file that gives the same rows as another.
func (j *job) noteCopies() {
	rowsOf := func(a *arrival) string { return compared(a.Hash) + j.terms.valuesIn(a.path) }
	firstWith := map[string]*arrival{}
	for _, a := range j.arrivals {
		if a.kind == known || a.kind == moved {
			firstWith[rowsOf(a)] = a
		}
	}
	for _, d := range j.deliveries {
		if d.copyOf = firstWith[rowsOf(d.arrival)]; d.copyOf == nil {
			firstWith[rowsOf(d.arrival)] = d.arrival
		}
	}
}

// chooseAllOrNone delivers every file, unless the table holds just those or one is still rejected.
func (j *job) chooseAllOrNone(entries []*entry) {
	if a := stillRejected(j.arrivals); a != nil {
		j.warnNotReplaced(a.file)
	}
	tidies := j.strayRows && canReplace(j.arrivals)
	if !tidies && !j.terms.needsReplacing(j.arrivals, entries) {
		return
	}
	for _, a := range j.arrivals {
		j.deliver(a)
	}
}

func (j *job) warnNotReplaced(rejected *file) {
	j.warnings = append(j.warnings, rejected.finding(finding.Incomplete, "it is left out, so the table keeps its old rows").Advise("correct or remove the file"))
}

func stillRejected(arrivals []*arrival) *arrival {
	for _, a := range arrivals {
		if a.kind == leftOut && a.refusal.Outcome == sqlgen.Rejected {
			return a
		}
	}
	return nil
}

// canReplace reports whether some files may have rows, and none is rejected.
func canReplace(arrivals []*arrival) bool {
	return stillRejected(arrivals) == nil && slices.ContainsFunc(arrivals, func(a *arrival) bool { return a.kind != leftOut })
}

// needsReplacing reports whether the files can replace the table's rows, and those are of other files, or were read otherwise.
func (t terms) needsReplacing(arrivals []*arrival, entries []*entry) bool {
	if !canReplace(arrivals) {
		return false
	}
	unmatched := 0
	for _, e := range entries {
		if e.delivered() {
			unmatched++
		}
	}
	for _, a := range arrivals {
		if !a.settled() {
			return true
		}
		if a.kind == known && t.madeRowsOf(a.earlier[0]) {
			unmatched--
		}
	}
	return unmatched > 0
}
