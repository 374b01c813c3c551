package load

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/source"
)

// inbox is where a load finds its files, and what tells those that are copied in place.
type inbox struct {
	Patterns []string            `json:"patterns"`
	Stage    *catalog.ObjectName `json:"stage,omitempty"`
	StageURL string              `json:"stage_url,omitempty"`
	Type     evidence.FileType   `json:"type,omitempty"`
}

// id is the same for inboxes that are alike.
func (in inbox) id() string {
	return fmt.Sprintf("%q %v %q %s", in.Patterns, in.Stage, in.StageURL, in.Type)
}

// file is a file that an inbox holds.
type file struct {
	source.File
	pattern string // the first that matched it
	// path is what the ledger calls it. It does not depend on where the checkout is.
	path string
	// key stands for path in state, and firstKey did so in the first release.
	key, firstKey string
	// inPlace is its path in the table's stage, if it is there already, and stageURL is that stage's.
	inPlace, stageURL string
	// version changes whenever the file does. It is empty for a file that is always read.
	version string
	// opaque means that its content is not read here, so its checksum stands for it.
	opaque bool

	content
	// storedHash is the hash of its checksum or its compressed bytes, where an entry may have that.
	storedHash string
	// ownRows identifies its rows alone, once they have been hashed.
	ownRows content
}

// Lengths of digests, in hexadecimal digits. State holds them, so they never change.
const (
	keyDigits      = 12
	versionDigits  = 8
	nameDigits     = 2
	comparedDigits = 16 // of a content's hash
	rowsDigits     = 10 // of the hash of a file's rows
	stagedDigits   = 32 // of a content's hash, in a staged name
)

func digest(digits int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:digits/2])
}

// keyMark starts a key where it stands in for a path.
const keyMark = "#"

func isKey(filePath string) bool {
	digits, marked := strings.CutPrefix(filePath, keyMark)
	return marked && len(digits) == keyDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

func keyOf(filePath string) string {
	if isKey(filePath) {
		return filePath
	}
	return keyMark + digest(keyDigits, filePath)
}

func firstKeyInPlace(stageURL, inPlace string) string {
	return keyMark + digest(keyDigits, stageURL, inPlace)
}

var compressionSuffixes = []string{".gz", ".gzip", ".zst", ".zstd", ".bz2", ".br", ".brotli", ".deflate", ".raw_deflate", ".zz", ".zlib"}

// uncompressed returns a path without the suffix that compressing added.
func uncompressed(filePath string) string {
	if suffix := path.Ext(filePath); slices.Contains(compressionSuffixes, strings.ToLower(suffix)) {
		return strings.TrimSuffix(filePath, suffix)
	}
	return filePath
}

// list finds the files, sorted by name. Only the proven patterns may match nothing.
func (l *Loader) list(ctx context.Context, in inbox, proven []string, archives *source.Archives) ([]*file, error) {
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var files []*file
	listed := map[string]bool{}
	for _, pattern := range in.Patterns {
		matches, _, err := l.Scanner.Resolver().With(archives).List(ctx, []string{pattern}, 0)
		drained := errors.Is(err, source.ErrNoMatch) && slices.Contains(proven, pattern)
		if err != nil && !drained {
			return nil, err
		}
		for _, match := range matches {
			f := in.newFile(match, workingDir)
			f.pattern = pattern
			if !listed[f.firstKey] && !strings.HasPrefix(f.inPlace, uploadFolder) {
				listed[f.firstKey] = true
				files = append(files, f)
			}
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

const (
	// Smaller local files are read at every plan, which is quick and spares state their versions.
	trustVersionFrom = 8 << 20
	// Of a larger Parquet file that is copied in place, only the footer is fetched.
	footerOnlyFrom = 8 << 20
)

func (in inbox) newFile(match source.File, workingDir string) *file {
	f := &file{File: match, path: match.Name, inPlace: in.pathInStage(match)}
	at, staged := match.Staged()
	absolute, local := match.LocalPath()
	relative := match.Name
	switch {
	case local:
		relative = relativeTo(workingDir, absolute)
		// A file that is named by an absolute path outside the checkout does not move with it.
		if !filepath.IsAbs(match.Name) || !strings.HasPrefix(relative, "../") {
			f.path = relative
		}
	case f.inPlace != "" && in.StageURL != "":
		f.path = joinURL(in.StageURL, f.inPlace) // whether it is reached by URL or through the stage
	case staged:
		f.path = pathThrough(at.Stage, at.Path)
	}
	f.key, f.firstKey = keyOf(f.path), keyOf(relative)
	if match.Version != "" && (!local || match.Size >= trustVersionFrom) {
		f.version = digest(versionDigits, match.Version, strconv.FormatInt(match.Size, 10))
	}
	if f.inPlace != "" {
		f.stageURL, f.firstKey = in.StageURL, firstKeyInPlace(in.StageURL, f.inPlace)
		f.storedHash = digest(stagedDigits, match.Version)
		footerOnly := in.Type == evidence.ORC || in.Type == evidence.Parquet && match.Size >= footerOnlyFrom
		f.opaque = footerOnly || staged && at.Stage.External() // which hands out no files
	}
	return f
}

func relativeTo(folder, absolute string) string {
	relative, err := filepath.Rel(folder, absolute)
	if err != nil { // it is on another drive
		return filepath.ToSlash(absolute)
	}
	return filepath.ToSlash(relative)
}

// pathThrough returns the ledger's path for a place in a stage.
func pathThrough(stage *catalog.Stage, place string) string {
	if stage.External() {
		return joinURL(stage.URL, place)
	}
	return catalog.StagePath{Stage: stage.Name, Path: place}.String()
}

// pathInStage returns the path of a file that is in the table's stage, or "".
func (in inbox) pathInStage(file source.File) string {
	if in.Stage == nil {
		return ""
	}
	switch at, staged := file.Staged(); {
	case !staged:
		return pathUnder(in.StageURL, file.Name)
	case at.Stage.Name == *in.Stage:
		return at.Path
	default:
		return pathUnder(in.StageURL, joinURL(at.Stage.URL, at.Path))
	}
}

func joinURL(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

// withoutScheme makes URLs comparable, since a bucket has several schemes.
func withoutScheme(url string) string {
	if _, rest, found := strings.Cut(url, "://"); found {
		return rest
	}
	return url
}

// pathUnder returns what follows a stage's URL in a file's, or "".
func pathUnder(stageURL, fileURL string) string {
	rest, under := strings.CutPrefix(withoutScheme(fileURL), withoutScheme(joinURL(stageURL, "")))
	if !under || stageURL == "" || !strings.Contains(fileURL, "://") {
		return ""
	}
	return rest
}

// fileName is what the file's rows have in the file_name of metadata_columns. In place that is
// METADATA$FILENAME, which starts at the root of an internal stage, a bucket or a container.
func (f *file) fileName() string {
	if f.inPlace == "" {
		return f.Name
	}
	if _, key, err := source.ParseBucketURL(f.path); err == nil {
		return key
	}
	return f.inPlace
}
