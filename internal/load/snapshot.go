package load

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// sighted is a file as a refresh found it. Terraform plans a second time during apply, and
// hands that plan what the refresh stored, so both see the same files.
type sighted struct {
	Path    string `json:"path"`
	Version string `json:"version,omitempty"`
	Kind    kind   `json:"kind"`
	content
}

// Refreshed is what a refresh found.
type Refreshed struct {
	Memory Memory
	// Emptied means that the table has lost its rows, and the memory its files.
	Emptied bool
}

// Refresh takes the snapshot of the pending files. It never fails because of the files:
// without a snapshot, Plan reads them itself and says what is wrong.
func (l *Loader) Refresh(ctx context.Context, memory Memory) (Refreshed, error) {
	memory.Snapshot = nil
	table, current, err := l.checkMemory(ctx, memory)
	if table == nil { // it may be undropped, or only hidden from the role
		return Refreshed{Memory: memory}, err
	}
	emptied := table.Rows == 0 && !memory.describes(table) && !memory.isEmpty()
	if emptied { // forgetting now matters if another load refills the table first
		memory.TableCreated, memory.Filled, memory.Files, memory.FirstRelease = table.CreatedOn, false, nil, nil
	}
	if (current || emptied) && len(memory.Inbox.Patterns) > 0 {
		memory.Snapshot = l.takeSnapshot(ctx, memory)
	}
	return Refreshed{Memory: memory, Emptied: emptied}, err
}

func (m Memory) describes(table *catalog.Table) bool {
	return table.CreatedOn.Equal(m.TableCreated) && (table.Rows > 0 || !m.Filled)
}

// checkMemory reports whether the memory still holds, from a listing that the table's refresh shares.
func (l *Loader) checkMemory(ctx context.Context, memory Memory) (table *catalog.Table, current bool, err error) {
	if memory.Table.Name == "" {
		return nil, false, nil
	}
	table, err = l.lookUp(ctx, memory.Table)
	if table == nil || !memory.describes(table) {
		return table, false, err
	}
	if memory.Stamp == "" || memory.isEmpty() {
		return table, true, nil
	}
	// A ledger that is missing may only be hidden. If it was dropped, the next apply seeds another.
	ledger, err := l.lookUp(ctx, memory.Ledger)
	return table, ledger == nil || stampOf(ledger, memory.Terms.Mode) == memory.Stamp, err
}

// lookUp returns nil also when the table's schema is missing, or the provider cannot connect until apply.
func (l *Loader) lookUp(ctx context.Context, name catalog.ObjectName) (*catalog.Table, error) {
	table, err := l.Client.Cached().TableWithoutColumns(ctx, name)
	if errors.Is(err, snowflake.ErrNotFound) || errors.Is(err, snowflake.ErrSettingsUnknown) {
		return nil, nil
	}
	return table, err
}

// takeSnapshot returns nil if nothing is pending, or the files cannot be read.
func (l *Loader) takeSnapshot(ctx context.Context, memory Memory) (snapshot []sighted) {
	entries := memory.entries(memory.Terms)
	files, err := l.list(ctx, memory.Inbox, memory.Inbox.Patterns, memory.archives())
	if err != nil || l.identify(ctx, files, entries) != nil {
		return nil
	}
	l.refreshed.Store(memory.Inbox.id(), files)
	arrivals, err := newComparison(entries, memory.Terms).compare(ctx, files)
	if err != nil {
		return nil
	}
	replacing := memory.Terms.Mode == Replace
	pending := slices.ContainsFunc(arrivals, func(a *arrival) bool { return !a.settled() })
	if replacing {
		pending = memory.Terms.needsReplacing(arrivals, entries)
	}
	if !pending {
		return nil
	}
	for _, a := range arrivals {
		// A rejected file is pending after all if the plan changes the table to fit it.
		rejected := a.refusal != nil && a.refusal.Outcome == sqlgen.Rejected
		if replacing || rejected || !a.settled() {
			snapshot = append(snapshot, sighted{Path: a.path, Version: a.version, Kind: a.kind, content: a.content})
		}
	}
	return snapshot
}

// snapshotFor returns the snapshot if it was taken with the settings that a request has.
func (m Memory) snapshotFor(r Request) []sighted {
	now := r.currentTerms()
	sameObjects := m.Table == r.Ref.Table && m.Ledger == r.Ref.Ledger
	sameTerms := m.Terms.Mode == now.Mode && m.Terms.RecordsPath == now.RecordsPath
	if !sameObjects || !sameTerms || m.Inbox.id() != r.inbox().id() {
		return nil
	}
	return m.Snapshot
}

// findFiles lists and identifies the files. With a snapshot, it leaves out those that have
// arrived or changed since, and fails unless the snapshot's own are as they were.
func (j *job) findFiles(ctx context.Context, snapshot []sighted, remembered, others []*entry) ([]*file, error) {
	files, err := j.list(ctx, j.inbox(), j.Proven, j.archives)
	if err != nil {
		return nil, err
	}
	if snapshot == nil {
		return files, j.identify(ctx, files, slices.Concat(others, remembered))
	}
	planned := make(map[string]*entry, len(snapshot))
	known := make([]*entry, len(snapshot))
	for i, s := range snapshot {
		known[i] = &entry{LedgerRow: sqlgen.LedgerRow{Path: s.Path, Version: s.Version, Hash: s.Hash, Length: s.Length}}
		planned[s.Path] = known[i]
	}
	if j.Mode == Replace { // whose snapshot has every file
		remembered = nil
	}
	settled := newComparison(remembered, j.terms)
	files = slices.DeleteFunc(files, func(f *file) bool { return planned[f.path] == nil && len(settled.index.at(f)) == 0 })
	if err := j.identify(ctx, files, slices.Concat(known, others, remembered)); err != nil {
		return nil, err
	}
	var kept []*file
	for _, a := range settled.findSettled(files) {
		e := planned[a.path]
		if e == nil && a.settled() || e != nil && a.has(e.Hash) {
			kept = append(kept, a.file)
			delete(planned, a.path)
		}
	}
	var missing finding.List
	for _, s := range snapshot {
		if planned[s.Path] != nil {
			missing = append(missing, finding.New(Changed, finding.Position{File: s.Path}, "it is gone, or has changed, since the plan was made"))
		}
	}
	return kept, stop(missing, replanAdvice)
}

// checkKinds fails if a file that has gone or come back makes a planned one mean something else.
func checkKinds(arrivals []*arrival, snapshot []sighted) error {
	planned := make(map[string]kind, len(snapshot))
	for _, s := range snapshot {
		planned[s.Path] = s.Kind
	}
	var differing finding.List
	for _, a := range arrivals {
		if was := planned[a.path]; was != "" && was != a.kind && a.refusal == nil {
			differing = append(differing, a.finding(Changed, "a loaded file with its content has gone or come back since the plan was made"))
		}
	}
	return stop(differing, replanAdvice)
}
