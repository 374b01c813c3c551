package infer

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/source"
)

// gathering is the reading of one job's files.
type gathering struct {
	Job
	scanner *Scanner
	// setAside holds why a file is left out, by its name.
	setAside map[string]finding.Finding
	// faultyFields holds, for a file that is set aside only in part, the fields that do not fit.
	faultyFields map[string][]evidence.Key
	rowless      []evidence.FileSummary
}

func (g *gathering) tolerates(f finding.Finding) bool {
	return g.OnError != "" && g.OnError != contract.Abort || g.Excuses != nil && g.Excuses(f)
}

// leaveOut sets a file aside if its fault is in its content and is tolerated, and otherwise returns the fault.
func (g *gathering) leaveOut(name string, fault error) error {
	f, isContent := finding.In(fault)
	if !isContent || !g.tolerates(f) {
		return fault
	}
	f.At.File = name
	g.setAside[name] = f
	return nil
}

func (g *gathering) resolve(ctx context.Context) (Result, error) {
	sample, err := g.sample(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Sample: sample, Rowless: g.rowless}
	for _, name := range slices.Sorted(maps.Keys(g.setAside)) {
		result.SetAside = append(result.SetAside, g.setAside[name])
	}
	if len(sample.Files) == 0 && len(result.SetAside) > 0 && !g.Table.Prior.Exists() {
		return result, fmt.Errorf("no file is left to infer the columns from:\n%w", result.SetAside)
	}
	if sample.Partial = sample.Partial || g.Partial; sample.Partial {
		partial := finding.Finding{Code: finding.Incomplete, Problem: "the sample is partial: max_files or max_records_per_file left some data unread, which may not fit these types"}
		sample.Warnings = append(sample.Warnings, partial)
	}
	sample.Close()
	in := g.Table
	in.Settings, in.Sample = g.Settings, sample
	result.Result, err = resolve.Resolve(in)
	return result, err
}

func (g *gathering) sample(ctx context.Context) (*evidence.Sample, error) {
	prior := g.Table.Prior
	if !prior.Exists() || g.overrulesDialect() {
		return g.firstSample(ctx)
	}
	if sample := g.sampleOfNewType(ctx); sample != nil {
		return sample, nil
	}
	return g.merge(ctx, g.expectedOf(prior), nil)
}

// expectedOf returns what a contract expects of a file, with the names that the overrides add.
func (g *gathering) expectedOf(c contract.Contract) *evidence.Expected {
	return g.withOverrides(c.ReadOptions().Expected)
}

func (g *gathering) withOverrides(expected *evidence.Expected) *evidence.Expected {
	expected.Know(g.Settings.Fields()...)
	for name, override := range g.Settings.Overrides {
		if override.PreviousName != "" || len(override.Aliases) > 0 {
			expected.Know(evidence.Key{Name: name}, evidence.Key{Name: cmp.Or(override.PreviousName, name)})
		}
	}
	return expected
}

// overrulesDialect reports whether a new setting says that the first files were misread, so
// that the names they gave are no guide.
func (g *gathering) overrulesDialect() bool {
	now, was, dialect := g.Format, g.Table.Prior.Read, g.Table.Prior.Dialect
	now.Type, was.Type = now.Type.Loaded(), was.Type.Loaded()
	return overrules(&now.Type, &was.Type, dialect.Type) && now.Type != "" ||
		overrules(&now.Delimiter, &was.Delimiter, dialect.Delimiter) && now.Delimiter != "" ||
		was.Sheet != "" && now.Sheet != "" && now.Sheet != was.Sheet ||
		overrules(now.Header, was.Header, dialect.Header) ||
		overrules(now.SkipLines, was.SkipLines, dialect.SkipLines)
}

func overrules[T comparable](now, was *T, detected T) bool {
	isNew := now != nil && (was == nil || *was != *now)
	return isNew && *now != detected
}

// merge reads the files and merges their evidence. Files without rows are passed over,
// unless a header is all that a new table has.
func (g *gathering) merge(ctx context.Context, expected *evidence.Expected, votes *poll) (*evidence.Sample, error) {
	sample := evidence.NewSample(g.Format, slices.Concat(g.Table.Prior.Fields(), g.Settings.Fields()))
	sample.Files = slices.Grow(sample.Files, len(g.Listed))
	var rowless *evidence.File
	g.rowless = nil
	for name, scanned := range g.scan(ctx, expected) {
		var err error
		switch file := scanned.File; {
		case votes != nil && votes.postpones(scanned.Err):
		case scanned.Err != nil:
			err = g.leaveOut(name, scanned.Err)
		case file.Rows == 0:
			g.rowless = append(g.rowless, evidence.FileSummary{Name: name, Dialect: file.Dialect})
			if rowless == nil || len(rowless.Records.Fields) == 0 {
				rowless = file
			}
		default:
			votes.count(file)
			err = sample.Add(file)
			scanned.release()
			if !g.Table.InPlace { // files that are read in place must agree in their headers
				sample.ForgetInnerHeader()
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if rowless != nil && len(sample.Files) == 0 && !g.Table.Prior.Exists() {
		return sample, sample.Add(rowless)
	}
	return sample, ctx.Err()
}

// scan yields the name and evidence of each file, less what is set aside.
func (g *gathering) scan(ctx context.Context, expected *evidence.Expected) iter.Seq2[string, Scanned] {
	files := slices.DeleteFunc(slices.Clone(g.Listed), func(file source.File) bool {
		_, isSetAside := g.setAside[file.Name]
		return isSetAside && g.faultyFields[file.Name] == nil
	})
	options := g.Format
	options.Expected = expected
	if g.Table.Prior.IgnoresFolders && options.PartitionColumns == nil {
		options.PartitionColumns = new(false)
	}
	options.KeepWrappers = options.KeepWrappers || g.Table.Prior.KeepsWrappers()
	return func(yield func(string, Scanned) bool) {
		next := 0
		for scanned := range g.scanner.scanWith(ctx, g.Engine, files, options) {
			file := files[next]
			next++
			scanned = g.salvage(ctx, file, options, scanned)
			if faulty := g.faultyFields[file.Name]; faulty != nil && scanned.Err == nil {
				scanned = Scanned{File: scanned.File.WithoutValuesOf(faulty)}
			}
			if !yield(file.Name, scanned) {
				return
			}
		}
	}
}

// salvage reads a malformed file again without its bad records, since a load that goes on takes the others.
func (g *gathering) salvage(ctx context.Context, file source.File, options format.Options, scanned Scanned) Scanned {
	if fault, _ := finding.In(scanned.Err); fault.Code != finding.Malformed || g.OnError != contract.Continue {
		return scanned
	}
	options.SkipMalformed = true
	if rest := g.scanner.ScanFiles(ctx, []source.File{file}, options)[0]; rest.Err == nil && rest.File.Rows > 0 {
		return rest
	}
	return scanned
}

// setMisfitsAside finds the files that the table would refuse if each came alone, and reports whether there are any.
func (g *gathering) setMisfitsAside(ctx context.Context, c contract.Contract) (found bool, _ error) {
	in, known := g.Table, slices.Concat(c.Fields(), g.Settings.Fields())
	in.Settings, in.Prior, in.Complete = g.Settings, c, false
	for name, scanned := range g.scan(ctx, g.expectedOf(c)) {
		if scanned.Err != nil {
			return false, scanned.Err
		}
		in.Sample = evidence.NewSample(g.Format, known)
		if err := in.Sample.Add(scanned.File); err != nil {
			return false, err
		}
		in.Sample.Close()
		alone, err := resolve.Resolve(in)
		if err != nil {
			return false, err
		}
		if len(alone.Misfits) > 0 && g.tolerates(alone.Misfits[0].Finding) {
			g.setMisfitAside(name, alone)
			found = true
		}
	}
	return found, ctx.Err()
}

// setMisfitAside leaves a file out of the evidence. A load that goes on takes the file's good rows,
// which need columns for its new fields, so then the faulty fields are left out first.
func (g *gathering) setMisfitAside(name string, alone resolve.Result) {
	if g.faultyFields[name] != nil {
		delete(g.faultyFields, name)
		return
	}
	_ = g.leaveOut(name, alone.Misfits[0].Finding) // it is tolerated
	if g.OnError != contract.Continue {
		return
	}
	for _, misfit := range alone.Misfits {
		column, _ := alone.Contract.Column(misfit.Column)
		for _, source := range column.Sources() {
			g.faultyFields[name] = append(g.faultyFields[name], source[0].Key)
		}
	}
}
