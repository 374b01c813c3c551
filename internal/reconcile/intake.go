package reconcile

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/source"
)

// Intake is what state remembers of a table's files: which ones need not be read again, and
// what the last refresh made of the others.
type Intake struct {
	// Settings and Patterns are digests of what the files were read under, and listed by.
	// Patterns is empty if the refresh could not list them.
	Settings string `json:"settings"`
	Patterns string `json:"patterns"`
	// Seen holds the files that the contract has taken in, and Waiting the others that were listed.
	Seen      infer.Prints    `json:"seen,omitempty"`
	Waiting   infer.Prints    `json:"waiting,omitempty"`
	Shortcuts infer.Shortcuts `json:"shortcuts,omitempty"`
	// Directories are those of the zip archives that were listed.
	Directories source.Directories `json:"directories,omitempty"`
	// Excused holds files that an earlier version took in, and that today's rules would refuse.
	Excused infer.Prints `json:"excused,omitempty"`
	Begun   bool         `json:"begun,omitempty"`
	// SetAside says why on_error leaves some of the waiting files out.
	SetAside finding.List `json:"set_aside,omitempty"`
	// Refused has the prints of those files by name. They are read again only if the contract changes.
	Refused map[string]infer.Print `json:"refused,omitempty"`

	// Proposal is how the waiting files would change the table.
	Proposal *proposal `json:"proposal,omitempty"`
	// Undecided means that the refresh met a fault, which the plan finds again and reports.
	Undecided bool `json:"undecided,omitempty"`
}

type proposal struct {
	Decision decision `json:"decision"`
	After    *Intake  `json:"after"`
}

func digestOf[T settingsKey | patternsKey](key T) string {
	text, _ := json.Marshal(key) // they hold nothing that JSON cannot
	return strconv.FormatUint(xxh3.Hash(text), 36)
}

// settingsKey is all that can change what a file means for the table.
type settingsKey struct {
	Format       evidence.ReadOptions
	MaxRecords   int64
	Settings     resolve.Settings
	OnError      contract.OnError
	Drop, Retype []string
}

// patternsKey is all that can change which prints a listing has.
type patternsKey struct {
	Files            []string
	MaxFiles         int
	PartitionColumns *bool
	PathPattern      string
}

func (req Request) settingsDigest() string {
	in := req.Inference
	return digestOf(settingsKey{in.Format, in.Format.MaxRecords, in.Settings, in.OnError, req.Spec.Drop, req.Spec.Retype})
}

func (req Request) patternsDigest() string {
	in := req.Inference
	return digestOf(patternsKey{in.Files, in.MaxFiles, in.Format.PartitionColumns, in.Format.PathPattern})
}

// Proposes reports whether new files would change the table.
func (i *Intake) Proposes() bool { return i != nil && i.Proposal != nil }

// hasBegun reports whether some look at the files has been applied, or needed no apply.
func (i *Intake) hasBegun() bool { return i != nil && i.Begun }

// isFor reports whether the refresh, which knew only the applied arguments, read what the request would.
func (i *Intake) isFor(req Request) bool {
	foundElsewhere := req.Live.Table == nil && req.Occupants.Table != nil
	return i != nil && i.Settings == req.settingsDigest() && i.Patterns == req.patternsDigest() && !foundElsewhere
}

// snapshotFor returns the files that the refresh listed, or nil if the request would list others.
func (i *Intake) snapshotFor(req Request) infer.Prints {
	if i == nil || i.Patterns != req.patternsDigest() {
		return nil
	}
	listed := infer.Prints{0: true}
	maps.Copy(listed, i.Seen)
	maps.Copy(listed, i.Waiting)
	maps.Copy(listed, i.Excused)
	return listed
}

// Survey takes the snapshot of a table's files for a refresh. It never fails, since the same
// run may correct the configuration or destroy the table.
func (t Tables) Survey(ctx context.Context, req Request) *Intake {
	if req.Inference.Files == nil {
		return nil
	}
	read, err := t.readFiles(ctx, req, nil)
	switch {
	case read.before == nil && req.Intake == nil:
		return nil
	case read.before == nil:
		unlisted := *req.Intake
		unlisted.Patterns, unlisted.Proposal = "", nil
		return &unlisted
	case err != nil || len(read.misfits) > 0:
		read.before.Undecided = true
	case read.Contract.Equal(req.Contract) && !req.columnsDrifted():
		return read.after
	default:
		read.before.Proposal = &proposal{read.decision, read.after}
	}
	return read.before
}

// reading is one look at the files, with their record before its decision is applied, and after.
type reading struct {
	decision
	before, after *Intake
}

// readFiles reads the files that the contract has not taken in. A snapshot, if there is one, leaves out later arrivals.
func (t Tables) readFiles(ctx context.Context, req Request, snapshot infer.Prints) (reading, error) {
	if err := req.Inference.Check(); err != nil {
		return reading{}, err
	}
	archives := &source.Archives{Known: cmp.Or(req.Intake, &Intake{}).Directories}
	files, partial, err := t.Scanner.Resolver().With(archives).List(ctx, req.Inference.Files, req.Inference.MaxFiles, req.Proven...)
	if err != nil {
		return reading{}, err
	}
	ground := req.ground()
	job := infer.Job{Request: req.Inference, Listed: files, Partial: partial, Table: req.resolveInput(ground)}
	job.Table.Complete = true

	var read reading
	var prints map[string]infer.Print
	if req.Prior != nil || req.Applying { // the plan of a new table saves nothing
		if read.before, prints, err = req.sortOut(ctx, &job, snapshot); err != nil {
			return read, err
		}
		read.before.Directories = archives.Listed()
	}
	if req.Upgrading && !req.Intake.hasBegun() {
		job.Excuses = wasAcceptedByVersion1
	}
	var result infer.Result
	if req.isExternal {
		result, err = t.readExternal(ctx, job, files)
	} else {
		result, err = t.runSparing(ctx, job, req.stillSetAside(prints))
		err = adviseSetAside(err)
	}
	if err != nil {
		return read, err
	}
	read.decision = req.decisionOf(result.Result, ground, result.Sample)
	read.after = read.before.taking(prints, result.SetAside, job.Excuses)
	return read, nil
}

// stillSetAside returns the findings about files that are as they were when they were set aside.
func (req Request) stillSetAside(prints map[string]infer.Print) finding.List {
	if !req.keepsVerdicts() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(req.Intake.SetAside), func(why finding.Finding) bool {
		id := prints[why.At.File]
		return id == 0 || id != req.Intake.Refused[why.At.File]
	})
}

// keepsVerdicts reports whether the files that have been read would be judged as they were then.
func (req Request) keepsVerdicts() bool {
	return req.Intake != nil && req.Intake.Settings == req.settingsDigest() && !req.columnsDrifted()
}

// runSparing does not read the files that are still set aside, unless the others change the contract.
func (t Tables) runSparing(ctx context.Context, job infer.Job, setAside finding.List) (infer.Result, error) {
	if len(setAside) == 0 {
		return t.Scanner.Run(ctx, job)
	}
	spared := make(map[string]bool, len(setAside))
	for _, why := range setAside {
		spared[why.At.File] = true
	}
	others := job
	others.Listed = slices.DeleteFunc(slices.Clone(job.Listed), func(file source.File) bool { return spared[file.Name] })
	result, err := t.Scanner.Run(ctx, others)
	if err != nil || !result.Contract.Equal(job.Table.Prior) {
		return t.Scanner.Run(ctx, job)
	}
	result.SetAside = slices.Concat(setAside, result.SetAside)
	slices.SortFunc(result.SetAside, func(a, b finding.Finding) int { return cmp.Compare(a.At.File, b.At.File) })
	return result, nil
}

// sortOut leaves in the job only the files that need reading, and returns their prints by name.
func (req Request) sortOut(ctx context.Context, job *infer.Job, snapshot infer.Prints) (*Intake, map[string]infer.Print, error) {
	earlier := *cmp.Or(req.Intake, &Intake{})
	prints, shortcuts, err := infer.PrintsOf(ctx, job.Listed, job.Format, earlier.Shortcuts)
	if err != nil {
		return nil, nil, err
	}
	now := &Intake{
		Settings: req.settingsDigest(), Patterns: req.patternsDigest(), Shortcuts: shortcuts, Begun: earlier.Begun,
		Seen: infer.Prints{}, Waiting: infer.Prints{}, Excused: infer.Prints{},
	}
	if !req.keepsVerdicts() {
		earlier.Seen = nil
	}
	var unread []source.File
	byName := map[string]infer.Print{}
	for i, id := range prints {
		switch file := job.Listed[i]; {
		case snapshot != nil && !snapshot[id]:
		case earlier.Excused[id]:
			now.Excused[id] = true
		case earlier.Seen[id] && id != 0:
			now.Seen[id], job.Table.Complete = true, false
		default:
			now.Waiting[id], byName[file.Name], unread = true, id, append(unread, file)
		}
	}
	job.Listed = unread
	return now, byName, nil
}

// taking returns the record once the contract has taken in the waiting files, but for those set aside.
func (i *Intake) taking(prints map[string]infer.Print, setAside finding.List, excuses func(finding.Finding) bool) *Intake {
	if i == nil {
		return &Intake{SetAside: setAside}
	}
	after := *i
	after.Begun = true
	after.Seen, after.Excused, after.Waiting = maps.Clone(i.Seen), maps.Clone(i.Excused), infer.Prints{}
	after.Refused = map[string]infer.Print{}
	maps.Copy(after.Seen, i.Waiting)
	for _, why := range setAside {
		id := prints[why.At.File]
		delete(after.Seen, id)
		if excuses != nil && excuses(why) {
			after.Excused[id] = true
		} else {
			after.Waiting[id], after.SetAside = true, append(after.SetAside, why)
			after.Refused[why.At.File] = id
		}
	}
	return &after
}

// columnsDrifted reports whether someone has added or changed a column, which the files already seen may not fit.
func (req Request) columnsDrifted() bool {
	return req.Prior != nil && slices.ContainsFunc(diff.Drifts(diff.Objects{Table: req.Prior.Objects.Table}, req.Live), diff.Drift.LeavesColumn)
}

// wasAcceptedByVersion1 reports whether the first version, which guessed each file afresh, may
// have taken in a file with this finding. Its state does not say which files it saw, so an
// upgrade must not stop at these. A load still refuses any that it has not loaded.
func wasAcceptedByVersion1(f finding.Finding) bool {
	return slices.Contains([]finding.Code{
		finding.MissingHeader, finding.OtherDialect, finding.WrongEncoding, finding.StrayRow,
		finding.KeyIsData, finding.TwoSources, finding.LooksLikeCode, finding.UnclearDecimalMark,
	}, f.Code)
}

func adviseSetAside(err error) error {
	if f, found := finding.In(err); found && f.At.File != "" && f.Code != finding.Incomplete && f.Code != finding.UnclearHeader {
		return fmt.Errorf("%w\n\n%s", err, diff.SetAsideAdvice)
	}
	return err
}
