package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

// Uploads are the files in one folder of a stage. One PUT fills only a flat folder, so each
// file's path is spelled in its staged name, from which a COPY reads it back.
type Uploads struct {
	Folder string // ends in a slash
	Files  []Upload

	parent string // the folder that all the original files are in
	suffix string
}

// Upload is one uploaded file.
type Upload struct {
	Name   string // as the user knows it
	Digest string // of its content, in hexadecimal
}

// NewUploads takes at least one file. Each staged name ends in suffix.
func NewUploads(folder string, files []Upload, suffix string) *Uploads {
	parent := files[0].Name
	for _, file := range files {
		for parent != "" && (!strings.HasSuffix(parent, "/") || !strings.HasPrefix(file.Name, parent)) {
			parent = parent[:len(parent)-1]
		}
	}
	return &Uploads{Folder: folder, Files: files, parent: parent, suffix: suffix}
}

// A staged name has only characters that every file system, glob and cloud takes as they are.
var (
	spellPath    = strings.NewReplacer(" ", "~~", "/", "~")
	readPath     = strings.NewReplacer("~~", " ", "~", "/")
	unsafeInName = startup.Regexp(`[^A-Za-z0-9._=~-]+`)
)

const maxSpelledLength = 150

// spelled returns a file's path in safe characters, and whether the path can be read back from them.
func (u *Uploads) spelled(file Upload) (text string, whole bool) {
	rest := strings.TrimPrefix(file.Name, u.parent)
	text = unsafeInName().ReplaceAllString(spellPath.Replace(rest), "_")
	text = text[max(0, len(text)-maxSpelledLength):]
	return text, readPath.Replace(text) == rest
}

// StagedName returns the name of the file at an index. No two are alike, even where case is ignored.
func (u *Uploads) StagedName(i int) string {
	spelled, _ := u.spelled(u.Files[i])
	return fmt.Sprintf("%d_%s_%s%s", i+1, u.Files[i].Digest, spelled, u.suffix)
}

// originalName returns the expression that gives a row its file's name as the user knows it.
func (u *Uploads) originalName() string {
	if len(u.Files) == 1 {
		return catalog.Literal(u.Files[0].Name)
	}
	var exceptions strings.Builder
	escaped := false
	for i, file := range u.Files {
		spelled, whole := u.spelled(file)
		escaped = escaped || strings.Contains(spelled, "~")
		if !whole {
			fmt.Fprintf(&exceptions, " WHEN %s = %s THEN %s", stagedFileName, catalog.Literal(u.Folder+u.StagedName(i)), catalog.Literal(file.Name))
		}
	}
	added := "^.*/[0-9]+_[0-9a-f]+_"
	if u.suffix != "" {
		added += "|" + strings.ReplaceAll(u.suffix, ".", "[.]") + "$"
	}
	name := fmt.Sprintf("REGEXP_REPLACE(%s, %s, '')", stagedFileName, catalog.Literal(added))
	if escaped {
		name = fmt.Sprintf("REPLACE(REPLACE(%s, '~~', ' '), '~', '/')", name)
	}
	if u.parent != "" {
		name = fmt.Sprintf("CONCAT(%s, %s)", catalog.Literal(u.parent), name)
	}
	if exceptions.Len() == 0 {
		return name
	}
	return "CASE" + exceptions.String() + " ELSE " + name + " END"
}
