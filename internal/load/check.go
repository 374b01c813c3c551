package load

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
)

// delivery is a file to be loaded, and what becomes of it.
type delivery struct {
	*arrival
	// copyOf is another file with the same content, if any.
	copyOf *arrival

	// outcome is empty until the file is checked, and then what it will be if all goes well.
	outcome sqlgen.Outcome
	// rows go to Snowflake, and rejected are left out.
	rows, rejected int64
	// problem is the first reason for leaving out a row, or the file.
	problem *finding.Finding

	form form
	// recordedRows is what the ledger is to know its rows by.
	recordedRows content
	// joinable means that it may share a parcel.
	joinable bool
}

// reading is a file's evidence, fitted to the contract. It is large, and kept only during the check.
type reading struct {
	scan       *evidence.File // nil if the file is malformed
	conversion resolve.Conversion
	misfits    []resolve.Misfit
}

func (j *job) fit(scanned infer.Scanned) (reading, error) {
	if fault, malformed := finding.In(scanned.Err); malformed {
		return reading{misfits: []resolve.Misfit{{Finding: fault}}}, nil
	}
	if scanned.Err != nil {
		return reading{}, scanned.Err
	}
	r := reading{scan: scanned.File}
	if r.scan.Rows > 0 {
		r.conversion, r.misfits = resolve.Fit(j.Ref.Contract, r.scan)
	}
	for i, misfit := range r.misfits {
		if j.lacksKey(misfit) {
			r.misfits[i].Problem, r.misfits[i].Remedy = "a value is missing, but the column is part of the key", finding.Remedy{}
		}
	}
	return r, nil
}

func (j *job) lacksKey(misfit resolve.Misfit) bool {
	return misfit.Code == finding.MissingValue && slices.Contains(j.Key, misfit.Column)
}

// worst returns the misfit that best explains why a file is left out: one that no choice of rows would mend.
func (r reading) worst() *finding.Finding {
	i := slices.IndexFunc(r.misfits, func(misfit resolve.Misfit) bool { return !misfit.Caught })
	return &r.misfits[max(i, 0)].Finding
}

// reportEvery is how many checked files make a line in the log.
const reportEvery = 250

// check reads every delivery against the contract, because COPY would round decimals, drop
// unknown fields and pass over ragged rows without a word. It puts those that fit into batches.
func (j *job) check(ctx context.Context) error {
	copiesIntoTable := len(j.deliveries) > 0 && j.Mode != Merge
	if err := j.Ref.CheckClustering(); err != nil && copiesIntoTable {
		return err
	}
	if err := j.identifyInFull(ctx, j.deliveries); err != nil {
		return err
	}
	options := j.Ref.ReadOptions()
	var misfits, unreachable finding.List
	var remarks remarks
	sources := make([]source.File, len(j.deliveries))
	for i, d := range j.deliveries {
		sources[i], d.form.options = d.File, options
	}
	for i, scanned := range j.Scanner.ScanEach(ctx, sources, options) {
		d := j.deliveries[i]
		r, err := j.checkFile(ctx, d, scanned)
		switch {
		case err != nil:
			return err
		case d.outcome == sqlgen.Rejected && j.OnError == contract.Abort:
			misfits = append(misfits, resolve.Findings(r.misfits)...)
		case d.outcome != sqlgen.Loaded:
		case j.whyUnreachable(d) != "":
			unreachable = append(unreachable, d.finding(Unreachable, "it cannot be loaded, because %s", j.whyUnreachable(d)))
		default:
			j.addToBatch(d, r)
			remarks.add(d.Name, r.scan.Warnings)
		}
		if done := i + 1; done%reportEvery == 0 || done == len(sources) {
			j.report(ctx, "checked %d of %s for %s", done, finding.Plural(len(sources), "file"), j.Ref.Table)
		}
	}
	if err := errors.Join(stop(misfits, misfitAdvice), stop(unreachable, j.stageAdvice())); err != nil {
		return err
	}
	j.warnOfDeliveries()
	j.warnings = append(j.warnings, remarks.list()...)
	j.holdBackReplacement()
	return nil
}

// checkFile sets a delivery's outcome, and returns the reading of the rows that go to Snowflake.
func (j *job) checkFile(ctx context.Context, d *delivery, scanned infer.Scanned) (reading, error) {
	r, err := j.fit(scanned)
	if err != nil {
		return r, err
	}
	if r.scan != nil {
		d.rows, d.form.dialect, d.form.noOuterArray = r.scan.Rows, r.scan.Dialect, r.scan.NoOuterArray
	}
	switch {
	case d.outcome == sqlgen.Found: // it is read only for its number of rows
		return r, nil
	case len(r.misfits) > 0:
		d.problem = r.worst()
		if r, err = j.salvage(ctx, d, r); err != nil {
			return r, err
		}
	case d.rows == 0:
		d.outcome = sqlgen.NoRows
	default:
		d.outcome = sqlgen.Loaded
	}
	if paths := r.conversion.NumbersAsText; len(paths) > 0 {
		d.form.options.NumbersAsText = paths
		d.form.rewrite("Snowflake would respell numbers that go into a text column")
	}
	if d.outcome == sqlgen.Loaded {
		j.withholdExcluded(d, r)
		j.warnOfValuesInPath(r)
		if j.joinsFiles() {
			d.offerToJoin()
		}
	}
	return r, nil
}

// salvage leaves out a file's bad rows if OnError and the faults allow it, and else the file.
func (j *job) salvage(ctx context.Context, d *delivery, r reading) (rest reading, err error) {
	fileType := j.Ref.Dialect.Type
	rest, usable := r, false
	switch {
	case j.OnError == contract.Abort || j.OnError == contract.SkipFile:
	case slices.ContainsFunc(r.misfits, func(misfit resolve.Misfit) bool { return misfit.WholeFile }):
	case d.inPlace != "": // Snowflake rejects the CSV rows on which a strict cast fails
		usable = fileType == evidence.CSV && !slices.ContainsFunc(r.misfits, func(misfit resolve.Misfit) bool { return !misfit.Caught })
	case fileType == evidence.CSV || fileType == evidence.JSON:
		if rest, err = j.withholdRows(ctx, d, r); err != nil {
			return r, err
		}
		usable = len(rest.misfits) == 0 && d.rows > 0 && j.OnError.Tolerates(d.rejected, d.rejected+d.rows)
	}
	if !usable {
		d.reject()
		return r, nil
	}
	d.outcome = sqlgen.Loaded
	return rest, nil
}

// withholdRows keeps the malformed rows out of a file's upload, and then those that do not fit.
func (j *job) withholdRows(ctx context.Context, d *delivery, r reading) (_ reading, err error) {
	if r.scan == nil {
		d.form.options.SkipMalformed = true
		r, err = j.fit(j.Scanner.ScanFiles(ctx, []source.File{d.File}, d.form.options)[0])
		if r.scan == nil {
			return r, err
		}
		d.rows, d.rejected, d.form.dialect = r.scan.Rows, r.scan.Skipped, r.scan.Dialect
	}
	d.form.rewrite("some rows are left out")
	if !canSift(r) {
		return r, nil
	}
	r, err = j.sift(ctx, d, r)
	d.rows -= int64(len(d.form.dropped))
	d.rejected += int64(len(d.form.dropped))
	return r, err
}

// reject leaves out a file whole. One that cannot be read has no rows to count.
func (d *delivery) reject() {
	d.outcome, d.rows, d.rejected = sqlgen.Rejected, 0, d.rows+d.rejected
}

func (j *job) warnOfDeliveries() {
	nothingToReplaceWith := j.Mode == Replace && len(j.batches) == 0
	for _, d := range j.deliveries {
		switch {
		case d.outcome == sqlgen.Rejected && d.refusal == nil:
			j.warnings = append(j.warnings, because("the file is left out", *d.problem))
		case d.outcome == sqlgen.NoRows && (d.isNewVersion() || nothingToReplaceWith):
			j.warnings = append(j.warnings, d.finding(finding.Incomplete, "it has no rows, so the table keeps its old rows"))
		case d.outcome != sqlgen.Loaded:
		case d.problem != nil:
			j.warnings = append(j.warnings, because("such rows are left out", *d.problem))
		case d.copyOf != nil:
			twice := d.finding(Repeated, "it has the same content as %s, so the table gets those rows twice", d.copyOf.Name)
			j.warnings = append(j.warnings, twice.Advise("remove it if it is only a copy"))
		}
	}
}

func because(result string, cause finding.Finding) finding.Finding {
	cause.Problem += ", so " + result
	return cause
}

// holdBackReplacement keeps the old rows if the new ones would be incomplete.
func (j *job) holdBackReplacement() {
	if j.Mode != Replace {
		return
	}
	rejected := slices.IndexFunc(j.deliveries, func(d *delivery) bool { return d.outcome == sqlgen.Rejected })
	if rejected < 0 {
		return
	}
	j.warnNotReplaced(j.deliveries[rejected].file)
	j.batches = nil
	j.deliveries = slices.DeleteFunc(j.deliveries, func(d *delivery) bool { return d.outcome == sqlgen.Loaded })
}

// remarks gathers the readers' warnings, so that each wording is given once.
type remarks struct {
	first  finding.List
	others map[string]int
}

func (r *remarks) add(file string, warnings finding.List) {
	if r.others == nil {
		r.others = map[string]int{}
	}
	for _, warning := range warnings {
		if _, said := r.others[warning.Problem]; said {
			r.others[warning.Problem]++
			continue
		}
		warning.At.File = file
		r.first, r.others[warning.Problem] = append(r.first, warning), 0
	}
}

func (r *remarks) list() finding.List {
	for i, warning := range r.first {
		if others := r.others[warning.Problem]; others > 0 {
			r.first[i].At = finding.Position{File: warning.At.File + " and " + finding.Plural(others, "other file")}
		}
	}
	return r.first
}
