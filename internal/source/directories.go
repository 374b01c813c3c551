package source

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"terraform-provider-inferred/internal/compact"
)

// Directories says what remote zip archives hold, by a hash of each one's name and version and
// of the pattern inside it. State keeps them, so that a listing opens only the new archives.
type Directories map[uint64]directory

// directory is what a pattern means in one version of an archive.
type directory struct {
	Members []listedMember `json:"members,omitempty"`
	// Whole means that the archive stays one file.
	Whole bool `json:"whole,omitempty"`
}

type listedMember struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Version string `json:"version"`
}

// MarshalText compresses the directories, whose names are much alike.
func (d Directories) MarshalText() ([]byte, error) {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression) // fails only for a bad level
	if err := errors.Join(json.NewEncoder(w).Encode(map[uint64]directory(d)), w.Close()); err != nil {
		return nil, err
	}
	return compact.Encode(packed.Bytes()), nil
}

// UnmarshalText reads what MarshalText wrote.
func (d *Directories) UnmarshalText(text []byte) error {
	packed, err := compact.Decode(text)
	if err != nil {
		return err
	}
	return json.NewDecoder(flate.NewReader(bytes.NewReader(packed))).Decode((*map[uint64]directory)(d))
}

// Archives gives listings the directories that are known, and gathers those that they use.
type Archives struct {
	Known Directories

	mu     sync.Mutex
	listed Directories
}

// Listed returns the directories of the archives that have been listed.
func (a *Archives) Listed() Directories {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.listed
}

// directoryOf calls read unless the directory is known. That of a local archive is cheap to
// read, and its version holds on no other machine.
func (a *Archives) directoryOf(file File, inside keyPattern, read func() (directory, error)) (_ directory, err error) {
	if _, local := file.LocalPath(); a == nil || local || file.Version == "" {
		return read()
	}
	key := xxh3.HashString(fmt.Sprintf("%q %q %d %q", file.Name, file.Version, file.Size, inside))
	found, known := a.Known[key]
	if !known {
		if found, err = read(); err != nil {
			return found, err
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.listed == nil {
		a.listed = Directories{}
	}
	a.listed[key] = found
	return found, nil
}
