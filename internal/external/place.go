// Package external holds what an external table needs beyond a table's contract: where its
// files are, and the checks that Snowflake, which reads them as they lie, will read them rightly.
package external

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/startup"
)

// Place is where the files of an external table are.
type Place struct {
	// Stage is nil unless the files are named through one.
	Stage *catalog.ObjectName
	// Folder holds all the files. It is spelled as a pattern is, and URL is where it is in its bucket.
	Folder, URL string
	// patterns are the entries of files, and globs the same below Folder.
	patterns, globs []string
}

// Locate finds the folder of some patterns. stageURL tells where a stage points.
func Locate(patterns []string, stageURL func(catalog.ObjectName) (string, error)) (Place, error) {
	place := Place{patterns: patterns}
	var root, folder string
	for i, pattern := range patterns {
		own, glob, err := place.split(pattern)
		if err != nil {
			return Place{}, err
		}
		literal, _ := path.Split(glob[:strings.IndexAny(glob+"*", `*?[{\`)])
		if i == 0 {
			root, folder = own, literal
		}
		if own != root {
			return Place{}, fmt.Errorf("an external table reads one bucket or stage, and files names both %s and %s", root, own)
		}
		for !strings.HasPrefix(literal, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
		place.globs = append(place.globs, glob)
	}
	for i, glob := range place.globs {
		place.globs[i] = glob[len(folder):]
	}
	place.Folder, place.URL = root+folder, root+folder
	if place.Stage == nil {
		return place, nil
	}
	url, err := stageURL(*place.Stage)
	if err == nil && url == "" {
		err = fmt.Errorf("the stage %s is internal, and %w", place.Stage, errNeedsBucket)
	}
	place.URL = asFolder(url) + folder
	return place, err
}

var errNeedsBucket = errors.New("an external table reads only a bucket or an external stage; load other files with inferred_table and inferred_load")

// split cuts a pattern after its bucket or stage, and spells a folder as a glob.
func (p *Place) split(pattern string) (root, glob string, err error) {
	switch {
	case source.InStage(pattern):
		var staged catalog.StagePath
		staged, err = source.SplitStaged(pattern)
		p.Stage, root, glob = &staged.Stage, "@"+staged.Stage.String()+"/", staged.Path
	case strings.Contains(pattern, "://"):
		var bucket source.BucketURL
		bucket, glob, err = source.ParseBucketURL(pattern)
		root = bucket.String() + "/"
	default:
		err = fmt.Errorf("%s is on this machine, and %w", pattern, errNeedsBucket)
	}
	isGlob := strings.ContainsAny(glob, "*?[{")
	if strings.HasSuffix(glob, "/") || !isGlob && !isFileName(glob) {
		glob = strings.TrimPrefix(asFolder(glob), "/") + "**"
	}
	return root, glob, err
}

var fileEnding = startup.Regexp(`(?i)\.(txt|dat|log)$`)

func isFileName(name string) bool {
	kind, compression := source.KindByName(name)
	return kind != "" || compression != "" || fileEnding().MatchString(name)
}

func asFolder(url string) string { return strings.TrimSuffix(url, "/") + "/" }

// IsIn reports whether a stage at the URL has all the files.
func (p Place) IsIn(stageURL string) bool {
	return stageURL != "" && strings.HasPrefix(p.URL, asFolder(stageURL))
}

// LOCATION takes no quotes, so PATTERN has to cover any other folders.
var plainFolders = startup.Regexp(`^([\w=.]+(-[\w=.]+)*/)*`)

// Within returns the LOCATION below a stage and the PATTERN that choose the files. Snowflake does
// not say where the path that PATTERN must match starts, so it may start at any of the likely points.
func (p Place) Within(stageURL string) (folder, pattern string) {
	below := strings.TrimPrefix(p.URL, asFolder(stageURL))
	folder = plainFolders().FindString(below)
	bucket, stageFolder, _ := source.ParseBucketURL(asFolder(stageURL)) // it has been parsed before
	for _, part := range []string{bucket.String() + "/", stageFolder, folder} {
		if part != "" {
			pattern += "(" + regexp.QuoteMeta(part) + ")?"
		}
	}
	return folder, pattern + regexp.QuoteMeta(below[len(folder):]) + p.expression()
}

// expression is the regular expression for the files' paths below Folder.
func (p Place) expression() string {
	expressions := make([]string, len(p.globs))
	for i, glob := range p.globs {
		expressions[i] = globExpression(glob)
	}
	if len(expressions) == 1 {
		return expressions[0]
	}
	return "(" + strings.Join(expressions, "|") + ")"
}
