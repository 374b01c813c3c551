package infer

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/startup"
)

// partitioner reads the values in files' paths: those of key=value folders, and of path_pattern's groups.
type partitioner struct {
	folders bool
	pattern *regexp.Regexp
	nullIf  []string
}

func newPartitioner(options format.Options) (partitioner, error) {
	p := partitioner{folders: options.PartitionColumns == nil || *options.PartitionColumns, nullIf: options.NullIf}
	if options.PathPattern == "" {
		return p, nil
	}
	refuse := func(problem string) error {
		return finding.Finding{Code: finding.BadSetting, Problem: "path_pattern " + problem}.
			Advise(`write a regular expression with a named group for each column, such as "sales_(?P<region>[a-z]+)"`, finding.PathPattern)
	}
	var err error
	if p.pattern, err = regexp.Compile(options.PathPattern); err != nil {
		return p, refuse("is malformed: " + err.Error())
	}
	if strings.Join(p.pattern.SubexpNames(), "") == "" {
		return p, refuse("has no named group")
	}
	return p, nil
}

// attach adds to a file's evidence the values in its path, but for those that are fields of the file too.
func (p partitioner) attach(file source.File, scanned Scanned) Scanned {
	if scanned.Err != nil || scanned.File.Rows == 0 {
		return scanned
	}
	fields, err := p.fieldsOf(file)
	if err != nil || len(fields) == 0 {
		scanned.Err = err
		return scanned
	}
	located := *scanned.File // which the cache may share
	for _, field := range fields {
		name := evidence.Loose(field.Key.Name)
		if slices.ContainsFunc(located.Records.Fields, func(own *evidence.Node) bool { return evidence.Loose(own.Key.Name) == name }) {
			problem := fmt.Sprintf("%q is both a field and a part of the path, so its column holds the field", field.Key)
			located.Warnings = append(slices.Clip(located.Warnings), finding.Finding{Code: finding.Guessed, Problem: problem})
		} else {
			located.PathFields = append(located.PathFields, field)
		}
	}
	scanned.File = &located
	return scanned
}

// PathFields returns the values that a file's path gives to its rows.
func PathFields(file source.File, options format.Options) ([]evidence.PathField, error) {
	p, err := newPartitioner(options)
	if err != nil {
		return nil, err
	}
	return p.fieldsOf(file)
}

func (p partitioner) fieldsOf(file source.File) ([]evidence.PathField, error) {
	if p.pattern == nil && !strings.Contains(file.Name, "=") && !source.InStage(file.Name) {
		return nil, nil
	}
	place := file.PortablePath()
	var fields []evidence.PathField
	if p.folders {
		for folder := range strings.SplitSeq(path.Dir(place), "/") {
			if key, text, found := strings.Cut(folder, "="); found && key != "" {
				fields = p.with(fields, unescaped(key), unescaped(text))
			}
		}
	}
	if p.pattern == nil {
		return fields, nil
	}
	groups := p.pattern.FindStringSubmatch(place)
	if groups == nil {
		return nil, finding.New(finding.OtherPath, finding.Position{File: file.Name}, "its path does not match path_pattern").
			Advise("narrow files, or make the pattern's groups optional", finding.PathPattern)
	}
	for i, name := range p.pattern.SubexpNames() {
		if name != "" {
			fields = p.with(fields, name, groups[i])
		}
	}
	return fields, nil
}

// unescaped undoes Hive's percent-encoding. A % that encodes nothing is text.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

var paddedDigit = startup.Regexp(`^0\d$`)

// with adds a field. Of two with one key, the one nearer to the file counts.
func (p partitioner) with(fields []evidence.PathField, key, text string) []evidence.PathField {
	if paddedDigit().MatchString(text) && (evidence.Key{Name: key}).IsCalendarPart() {
		text = text[1:]
	}
	field := evidence.PathField{Key: evidence.Key{Name: key}, Text: text, IsNull: text == "" || text == evidence.HiveNull || slices.Contains(p.nullIf, text)}
	return append(slices.DeleteFunc(fields, func(other evidence.PathField) bool { return other.Key == field.Key }), field)
}
