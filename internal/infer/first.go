package infer

import (
	"cmp"
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/source"
)

// firstSample detects the dialect of each file. Where they disagree, it settles one between
// them and reads them again by that, as later files will be read.
func (g *gathering) firstSample(ctx context.Context) (*evidence.Sample, error) {
	votes := &poll{byTraits: map[traits]*candidate{}}
	sample, err := g.merge(ctx, nil, votes)
	if err != nil {
		return nil, err
	}
	if len(votes.candidates) == 0 {
		return sample, votes.unclear
	}
	expected, err := votes.settle()
	if err != nil {
		return nil, err
	}
	if g.withOverrides(expected); votes.areMetBy(expected) {
		return sample, nil
	}
	return g.merge(ctx, expected, nil)
}

// sampleOfNewType returns the sample of a feed that has changed over to another file type
// and kept some of its fields, or nil.
func (g *gathering) sampleOfNewType(ctx context.Context) *evidence.Sample {
	prior := g.Table.Prior
	if !g.Table.Complete || len(g.Listed) == 0 || g.Format.Type != "" {
		return nil
	}
	if named, _ := source.KindByName(g.Listed[0].Name); named == "" || named == prior.Dialect.Type {
		return nil
	}
	trial := &gathering{Job: g.Job, scanner: g.scanner}
	trial.OnError, trial.Excuses = contract.Abort, nil
	sample, err := trial.firstSample(ctx)
	if err != nil || !slices.ContainsFunc(prior.Fields(), func(key evidence.Key) bool { return sample.Records.Lookup(key) != nil }) {
		return nil // reading by the contract says what is wrong
	}
	return sample
}

// poll counts the ways in which a table's first files are written.
type poll struct {
	candidates []*candidate // in the order of the files
	byTraits   map[traits]*candidate
	// keys has one empty field for each key. The candidates share them, since every file may have another header.
	keys evidence.Node
	// unclear is the first doubt about a header, which the other files may settle.
	unclear error
	// plain names a file that cannot be an object keyed by id.
	plain string
}

// candidate is one way, with the first file that showed it. The file keeps only its fields' keys.
type candidate struct {
	*evidence.File
	files int
}

func (p *poll) postpones(fault error) bool {
	if f, _ := finding.In(fault); f.Code != finding.UnclearHeader {
		return false
	}
	p.unclear = cmp.Or(p.unclear, fault)
	return true
}

// count does nothing to a nil poll.
func (p *poll) count(file *evidence.File) {
	if p == nil {
		return
	}
	if p.plain == "" && file.Keys == nil && !couldBeKeyed(file) {
		p.plain = file.Name
	}
	shown := traitsOf(file)
	if p.byTraits[shown] == nil {
		outline := *file
		outline.Records = &evidence.Node{Forms: file.Records.Forms, Fields: make([]*evidence.Node, len(file.Records.Fields))}
		for i, field := range file.Records.Fields {
			outline.Records.Fields[i] = p.keys.Field(field.Key)
		}
		p.byTraits[shown] = &candidate{File: &outline}
		p.candidates = append(p.candidates, p.byTraits[shown])
	}
	p.byTraits[shown].files++
}

// traits tell one candidate from another.
type traits struct {
	dialect                 evidence.Dialect
	hasTitles, quoteAssumed bool
	names                   xxh3.Uint128
}

func traitsOf(file *evidence.File) traits {
	d := file.Dialect
	t := traits{hasTitles: d.SkipLines > 0, quoteAssumed: file.QuoteAssumed}
	t.dialect = evidence.Dialect{
		Type: d.Type, Quote: d.Quote, Escape: d.Escape, RecordsPath: d.RecordsPath, Log: d.Log,
		PlainFooter: d.PlainFooter, Header: d.Header, ArrayRecords: d.ArrayRecords,
	}
	if d.Type == evidence.CSV {
		var names xxh3.Hasher
		for _, field := range file.Records.Fields {
			_, _ = names.WriteString(field.Key.Name) // a hash never fails
			_, _ = names.WriteString("\x00")
		}
		t.names = names.Sum128()
	}
	return t
}

func couldBeKeyed(file *evidence.File) bool {
	return file.Rows == 1 && !slices.ContainsFunc(file.Records.Fields, func(field *evidence.Node) bool {
		return !field.Forms.Has(evidence.Object)
	})
}

// settle takes the type and the names that most files have, and what any one of them needs.
func (p *poll) settle() (*evidence.Expected, error) {
	peers := p.ofCommonestType()
	lead, err := leadOf(peers)
	if err != nil {
		return nil, err
	}
	expected := evidence.Expect(lead.Dialect, lead.Records.FieldKeys())
	expected.Quote = settleQuote(peers)
	inLead, known := map[*evidence.Node]bool{}, map[*evidence.Node]bool{}
	for _, field := range lead.Records.Fields {
		inLead[field] = true
	}
	for _, c := range peers {
		expected.Escape = cmp.Or(expected.Escape, c.Dialect.Escape)
		expected.ArrayRecords = expected.ArrayRecords || c.Dialect.ArrayRecords
		expected.PlainFooter = expected.PlainFooter && c.Dialect.PlainFooter // else this file only lacks its footer
		if c.Dialect.Header && sharesMostNames(c.Records, inLead) {
			for _, field := range c.Records.Fields {
				known[field] = true
			}
		}
		if c.Keys != nil && p.plain != "" {
			return nil, finding.New(finding.OtherDialect, finding.Position{File: c.Name}, "it is an object keyed by id, but "+p.plain+" is not").Advise("narrow files to one kind")
		}
		if c.Keys != nil { // a file with few entries is not recognised alone
			expected.RecordsPath = c.Dialect.RecordsPath
		}
	}
	for field := range known {
		expected.Know(field.Key)
	}
	return expected, nil
}

// sharesMostNames tells a header that has gained or lost a column from one that may be a row of data.
func sharesMostNames(records *evidence.Node, inLead map[*evidence.Node]bool) bool {
	shared := 0
	for _, field := range records.Fields {
		if inLead[field] {
			shared++
		}
	}
	return shared > 1 && 2*shared > len(records.Fields)
}

// settleQuote takes the quote that the files agree on. Otherwise it takes the usual one, which
// keeps any other as text and stops at a file that needs one.
func settleQuote(peers []*candidate) string {
	shown := map[string]bool{}
	for _, c := range peers {
		shown[c.Dialect.Quote] = shown[c.Dialect.Quote] || !c.QuoteAssumed
	}
	if len(shown) == 1 {
		return peers[0].Dialect.Quote
	}
	if shown[""] && !shown[`"`] && !shown["'"] {
		return ""
	}
	return `"`
}

func (p *poll) ofCommonestType() []*candidate {
	files := map[evidence.FileType]int{}
	for _, c := range p.candidates {
		files[c.Dialect.Type] += c.files
	}
	commonest := slices.MaxFunc(p.candidates, func(a, b *candidate) int { return files[a.Dialect.Type] - files[b.Dialect.Type] })
	return slices.DeleteFunc(slices.Clone(p.candidates), func(c *candidate) bool { return c.Dialect.Type != commonest.Dialect.Type })
}

// leadOf returns the commonest candidate. A few files may have lost their header, but
// reading a header as data is never risked.
func leadOf(peers []*candidate) (*candidate, error) {
	var headed, bare []*candidate
	lead := 0 // by how many files the headed ones are ahead
	for _, c := range peers {
		if c.Dialect.Header {
			headed, lead = append(headed, c), lead+c.files
		} else {
			bare, lead = append(bare, c), lead-c.files
		}
	}
	byFiles := func(a, b *candidate) int { return a.files - b.files }
	switch {
	case len(headed) == 0:
		return slices.MaxFunc(bare, byFiles), nil
	case lead > 0:
		return slices.MaxFunc(headed, byFiles), nil
	}
	return nil, finding.New(finding.UnclearHeader, finding.Position{File: bare[0].Name}, "it seems to have no header, but "+headed[0].Name+" seems to have one").
		Advise("set header if both or neither have one, or narrow files to one kind", finding.Header)
}

// areMetBy reports whether every file was read as expected would read it.
func (p *poll) areMetBy(expected *evidence.Expected) bool {
	return p.unclear == nil && (len(p.candidates) == 1 || !slices.ContainsFunc(p.candidates, func(c *candidate) bool { return !expected.Admits(c.File) }))
}
