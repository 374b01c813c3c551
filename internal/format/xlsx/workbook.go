package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/archive"
	"terraform-provider-inferred/internal/format/spool"
)

// workbook is an open file, and all that its sheets share.
type workbook struct {
	ctx  context.Context
	in   format.Input
	copy spool.Spool // of a file that cannot be read in place
	// parts are the archive's members, by their names in lower case.
	parts map[string]archive.Member
	// pipes come from the parts that are being unpacked ahead.
	pipes     []*io.PipeReader
	unpacking sync.WaitGroup

	sheets  []sheet
	styles  styles
	strings sharedStrings
	// from1904 means that dates count from 1904, as in old workbooks from a Mac.
	from1904 bool
	// uncalculated means that the writer left it to Excel to work out the formulas.
	uncalculated bool
}

type sheet struct {
	name, part string
	hidden     bool
}

func open(ctx context.Context, in format.Input) (*workbook, error) {
	b := &workbook{ctx: ctx, in: in, parts: map[string]archive.Member{}}
	err := b.listParts()
	if err == nil {
		err = b.readShared()
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *workbook) close() {
	b.stopUnpacking()
	b.copy.Close()
	b.strings.close()
}

func (b *workbook) listParts() error {
	b.in.Allowance = cmp.Or(b.in.Allowance, archive.Allowance(b.in.Size))
	b.in.Stream = archive.Limit(b.in.Name, b.in.Stream, b.in.Allowance)
	if err := b.in.Localize(&b.copy); err != nil {
		return err
	}
	members, err := archive.Members(b.in)
	for _, member := range members {
		b.parts[strings.ToLower(member.Name)] = member
	}
	return err
}

func (b *workbook) has(part string) bool {
	_, found := b.parts[part]
	return found
}

func (b *workbook) damaged(row int64, problem string) finding.Finding {
	return b.in.Errorf(row, "the workbook is damaged: %s", problem).Advise("open it in a spreadsheet program and save it again")
}

// readShared reads everything but the sheets.
func (b *workbook) readShared() error {
	main, err := b.mainPart()
	if err != nil {
		return err
	}
	links, err := b.linksOf(main)
	if err != nil {
		return err
	}
	if err := b.readSheetList(main, links); err != nil {
		return err
	}
	if part := links.partOfKind("styles"); b.has(part) {
		if err := b.readStyles(part); err != nil {
			return err
		}
	}
	if part := links.partOfKind("sharedStrings"); b.has(part) {
		return b.readSharedStrings(part)
	}
	return nil
}

// mainPart finds the list of sheets, or says what else the file is.
func (b *workbook) mainPart() (string, error) {
	const saveAs = "save it as .xlsx or CSV"
	switch {
	case b.has("xl/workbook.bin"):
		return "", b.in.Errorf(0, "this is a binary Excel workbook (.xlsb), which is not read").Advise(saveAs)
	case b.has("mimetype") && b.has("content.xml"):
		return "", b.in.Errorf(0, "this is an OpenDocument file (.ods), which is not read").Advise(saveAs)
	case !b.has("_rels/.rels"):
		return "", b.in.Errorf(0, "this is a zip archive, which is read only if its name ends in .zip and it is not inside another").Advise("unpack or rename it")
	}
	links, err := b.linksOf("")
	return links.partOfKind("officeDocument"), err
}

// link leads from one part to another.
type link struct{ id, kind, part string }

type links []link

func (l links) partOfKind(kind string) string {
	if i := slices.IndexFunc(l, func(to link) bool { return to.kind == kind }); i >= 0 {
		return l[i].part
	}
	return ""
}

// linksOf reads a part's relationships. Only the last word of a kind is the same in strict workbooks.
func (b *workbook) linksOf(part string) (links, error) {
	folder, name := path.Split(part)
	var found links
	list := folder + "_rels/" + name + ".rels"
	if !b.has(list) {
		return nil, nil
	}
	err := b.eachElement(list, func(e *elements) {
		if !e.starts("Relationship") {
			return
		}
		target := strings.ReplaceAll(e.attribute("Target"), `\`, "/")
		if !path.IsAbs(target) {
			target = "/" + folder + target
		}
		found = append(found, link{e.attribute("Id"), path.Base(e.attribute("Type")), strings.ToLower(path.Clean(target)[1:])})
	})
	return found, err
}

func (b *workbook) readSheetList(main string, links links) error {
	byID := make(map[string]link, len(links))
	for _, to := range links {
		byID[to.id] = to
	}
	claimed := map[string]bool{}
	err := b.eachElement(main, func(e *elements) {
		switch {
		case e.starts("workbookPr"):
			b.from1904 = b.from1904 || isTrue(e.attribute("date1904"))
		case e.starts("calcPr"):
			b.uncalculated = isTrue(e.attribute("fullCalcOnLoad"))
		case e.starts("sheet"):
			to, isLinked := byID[e.attribute("id")]
			isChart := isLinked && to.kind != "worksheet"
			if !isChart && !claimed[to.part] {
				claimed[to.part] = true
				b.sheets = append(b.sheets, sheet{e.attribute("name"), to.part, cmp.Or(e.attribute("state"), "visible") != "visible"})
			}
		}
	})
	if err == nil && len(b.sheets) == 0 {
		return b.in.Errorf(0, "this is an Office file without a worksheet").Advise("narrow files to the data files", finding.Files)
	}
	return err
}

// chooseSheet returns the part of the named sheet, or else of the only visible one that holds data.
func (b *workbook) chooseSheet(name string) (string, error) {
	if name != "" {
		i := slices.IndexFunc(b.sheets, func(s sheet) bool { return strings.EqualFold(s.name, name) })
		if i < 0 {
			return "", b.unclearSheet(fmt.Sprintf("the workbook has no sheet %q, only", name), b.sheets)
		}
		return b.sheets[i].part, nil
	}
	var visible, hidden []sheet
	for _, s := range b.sheets {
		switch width, err := b.measure(s.part, 1); {
		case err != nil:
			return "", err
		case width == 0:
		case s.hidden:
			hidden = append(hidden, s)
		default:
			visible = append(visible, s)
		}
	}
	switch {
	case len(visible) == 1:
		return visible[0].part, nil
	case len(visible) > 1:
		return "", b.unclearSheet("several sheets hold data:", visible)
	case len(hidden) > 0:
		return "", b.unclearSheet("only hidden sheets hold data:", hidden)
	}
	return b.sheets[0].part, nil
}

func (b *workbook) unclearSheet(problem string, choices []sheet) error {
	const mostShown = 20
	var names []string
	for _, s := range choices[:min(len(choices), mostShown)] {
		names = append(names, fmt.Sprintf("%.40q", s.name))
	}
	if len(choices) > mostShown {
		names = append(names, "...")
	}
	return finding.New(finding.OtherDialect, finding.Position{File: b.in.Name}, problem+" "+strings.Join(names, ", ")).
		Advise("set sheet to the one to read", finding.Sheet)
}
