package external

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zeebo/xxh3"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/feeds"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
	"terraform-provider-inferred/internal/startup"
)

// Census is what a listing of the table's folder showed. State keeps it from a refresh until the apply.
type Census struct {
	// Of is the patterns that it was taken for.
	Of []string `json:"of"`
	// Digest changes whenever a file comes, goes or changes.
	Digest string `json:"digest"`
	// Settled is when the newest file arrived, of those whose notifications cannot still be on their way.
	Settled time.Time `json:"-"`
	// Overdue means that the table has not heard of that file.
	Overdue bool `json:"overdue,omitempty"`
	// Escapes lists the percent-encodings in the values of key=value folders, by key.
	Escapes map[string][]string `json:"escapes,omitempty"`
	// Unclear names, by key, a file in whose path SQL would find another value than the right one.
	Unclear map[string]string `json:"unclear,omitempty"`
	// Fault is why Snowflake would read other files than the plan does.
	Fault *finding.Finding `json:"fault,omitempty"`
}

// notificationDelay is far more than a bucket's events take to reach Snowflake.
const notificationDelay = time.Hour

// TakeCensus lists the place. Only the proven patterns may match nothing.
func (p Place) TakeCensus(ctx context.Context, resolver source.Resolver, proven []string, now time.Time) (*Census, error) {
	chosen, err := regexp.Compile("^(?:" + p.expression() + ")$")
	if err != nil {
		return nil, fmt.Errorf("files cannot be turned into a PATTERN: %w", err)
	}
	tree, err := resolver.Tree(ctx, p.Folder)
	if err != nil {
		return nil, err
	}
	c := &Census{Of: p.patterns, Escapes: map[string][]string{}, Unclear: map[string]string{}}
	var digest xxh3.Hasher
	matched, tables := map[string]bool{}, feeds.Tables(tree)
	for _, object := range tree.Objects {
		isListed := p.lists(object.Key, matched)
		isRead := chosen.MatchString(object.Key) || !isListed && p.matchesFromAbove(chosen, object.Key)
		if object.Size == 0 || !isListed && !isRead {
			continue
		}
		name := p.URL + object.Key
		switch table, inTable := feeds.TableOf(object.Key, tables); {
		case inTable:
			c.refuse(p.URL+table, tables[table], "use an Iceberg table, which reads the log")
		case !isListed:
			c.refuse(name, "the plan passes it over, but Snowflake could read it", `move it, or narrow the pattern in files, as in "day=*/*.csv"`)
		case !isRead:
			c.refuse(name, "Snowflake would pass it over, since a name in its path starts with _ as markers do", "spell the _ out in files")
		}
		_, _ = digest.WriteString(object.Key + "\x00" + object.Version + strconv.FormatInt(object.Size, 10) + "\x00") // it cannot fail
		if object.Modified.After(c.Settled) && now.Sub(object.Modified) > notificationDelay {
			c.Settled = object.Modified
		}
		c.readFolders(name)
	}
	for _, pattern := range p.patterns {
		if !matched[pattern] && !slices.Contains(proven, pattern) {
			c.refuse(pattern, "it is no folder, file or glob that has files", "check the path, and write the start of some names with a * after it")
		}
	}
	c.Digest = strconv.FormatUint(digest.Sum64(), 36)
	return c, nil
}

// lists reports whether files names a key, and notes the patterns that do.
func (p Place) lists(key string, matched map[string]bool) bool {
	found := false
	for i, glob := range p.globs {
		if doublestar.MatchUnvalidated(glob, key) && source.HoldsData(key) {
			found, matched[p.patterns[i]] = true, true
		}
	}
	return found
}

// matchesFromAbove reports whether a wildcard could take the place's own folders for the first of a key. See Within.
func (p Place) matchesFromAbove(chosen *regexp.Regexp, key string) bool {
	for above := p.URL; above != ""; _, above, _ = strings.Cut(above, "/") {
		if chosen.MatchString(above + key) {
			return true
		}
	}
	return false
}

func (c *Census) refuse(name, problem, advice string) {
	if c.Fault == nil {
		c.Fault = new(finding.New(finding.Refused, finding.Position{File: name}, problem).Advise(advice, finding.Files))
	}
}

// An escape is one character: up to four bytes of UTF-8, or a % that encodes nothing.
var escapeSyntax = startup.Regexp(`%[C-Fc-f][[:xdigit:]](%[89ABab][[:xdigit:]])+|%[[:xdigit:]]{2}|%`)

// readFolders notes what SQL has to know of the key=value folders in a file's path.
func (c *Census) readFolders(name string) {
	if !strings.Contains(name, "=") {
		return
	}
	fields, _ := infer.PathFields(source.File{Name: name}, format.Options{}) // only a path_pattern can fail
	for _, field := range fields {
		key, text := field.Key.Name, sqlgen.FolderTextOf(name, field.Key)
		escapes := escapeSyntax().FindAllString(text, -1)
		for _, escape := range escapes {
			if at, known := slices.BinarySearch(c.Escapes[key], escape); !known {
				c.Escapes[key] = slices.Insert(c.Escapes[key], at, escape)
			}
		}
		if !agrees(field, sqlgen.Unescaped(text, escapes)) && c.Unclear[key] == "" {
			c.Unclear[key] = name
		}
	}
}

func agrees(field evidence.PathField, text string) bool {
	isPadded := field.Key.IsCalendarPart() && text == "0"+field.Text
	return text == field.Text || isPadded
}

// Check reports why Snowflake would not give the contract's columns their values from these files.
func (c *Census) Check(of contract.Contract) error {
	if c.Fault != nil {
		return *c.Fault
	}
	for _, column := range of.Columns {
		if !column.InPath {
			continue
		}
		if name := c.Unclear[column.Source[0].Key.Name]; name != "" {
			return finding.New(finding.Refused, finding.Position{File: name}, "SQL cannot cut this value out of its path, where the key is repeated or something is wrongly encoded").
				About(column.Name).Advise("leave the column out with exclude, or narrow files", finding.Exclude, finding.Files)
		}
	}
	return nil
}
