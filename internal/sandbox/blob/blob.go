// Package blob keeps the objects of buckets and stages as plain files, so that copying a file in stores an object.
package blob

import (
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// StageBucket holds the internal stages. Drivers know by its prefix not to ask it about transfer acceleration.
const StageBucket = "sfc-stages"

// ErrKey is returned for a bucket or key that cannot be a path below the store, such as a/../b.
var ErrKey = errors.New("the sandbox stores only keys that are plain relative paths")

// Store is the buckets of one sandbox folder.
type Store struct {
	dir   string
	etags sync.Map // by version
}

// Object is a stored file.
type Object struct {
	Bucket, Key string
	Size        int64
	Modified    time.Time
	// ETag is the MD5 of the stored bytes, in hex.
	ETag string
}

// version identifies a file's content without reading it.
type version struct {
	path           string
	size, modified int64
}

// Open opens the store in a sandbox folder.
func Open(dir string) (*Store, error) {
	var err error
	for _, folder := range []string{"buckets", "stages", "metadata", "uploads"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, folder), 0o700))
	}
	return &Store{dir: dir}, err
}

func (s *Store) path(bucket, key string) (string, error) {
	if !fs.ValidPath(bucket+"/"+cmp.Or(strings.TrimSuffix(key, "/"), "x")) || strings.Contains(bucket, "/") {
		return "", ErrKey
	}
	if bucket == StageBucket {
		return filepath.Join(s.dir, "stages", key), nil
	}
	return filepath.Join(s.dir, "buckets", bucket, key), nil
}

// CreateBucket makes a bucket, unless it exists.
func (s *Store) CreateBucket(bucket string) error {
	folder, err := s.path(bucket, "")
	if err != nil {
		return err
	}
	return os.MkdirAll(folder, 0o700)
}

// HasBucket reports whether the bucket exists.
func (s *Store) HasBucket(bucket string) bool {
	folder, _ := s.path(bucket, "")
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}

// Open returns an object and its bytes.
func (s *Store) Open(bucket, key string) (Object, *os.File, error) {
	place, err := s.path(bucket, key)
	if err != nil {
		return Object{}, nil, err
	}
	if info, err := os.Stat(place); err != nil || info.IsDir() {
		return Object{}, nil, fs.ErrNotExist
	}
	file, err := os.Open(place)
	if err != nil {
		return Object{}, nil, err
	}
	object, err := s.describe(file)
	if err != nil {
		return Object{}, nil, errors.Join(err, file.Close())
	}
	object.Bucket, object.Key = bucket, key
	return object, file, nil
}

func (s *Store) describe(file *os.File) (Object, error) {
	info, err := file.Stat()
	if err != nil {
		return Object{}, err
	}
	object := Object{Size: info.Size(), Modified: info.ModTime()}
	id := version{path: file.Name(), size: object.Size, modified: object.Modified.UnixNano()}
	cached, _ := s.etags.Load(id)
	if object.ETag, _ = cached.(string); object.ETag != "" {
		return object, nil
	}
	sum := md5.New()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(file, 0, object.Size), make([]byte, min(object.Size+1, 1<<16))); err != nil {
		return Object{}, err
	}
	object.ETag = hex.EncodeToString(sum.Sum(nil))
	s.etags.Store(id, object.ETag)
	return object, nil
}

// Stat describes an object.
func (s *Store) Stat(bucket, key string) (Object, error) {
	object, file, err := s.Open(bucket, key)
	if err != nil {
		return object, err
	}
	return object, file.Close()
}

// Keys returns the bucket's keys that start with prefix, in order.
func (s *Store) Keys(bucket, prefix string) []string {
	folder, _ := path.Split(prefix)
	place, err := s.path(bucket, folder)
	if err != nil {
		return nil
	}
	keys := appendKeys(nil, place, folder, prefix)
	slices.Sort(keys)
	return keys
}

func appendKeys(keys []string, place, folder, prefix string) []string {
	// A prefix need not be a folder, and then it just has no keys below it.
	entries, _ := os.ReadDir(place)
	for _, entry := range entries {
		switch key := folder + entry.Name(); {
		case !strings.HasPrefix(key, prefix):
		case entry.IsDir():
			keys = appendKeys(keys, filepath.Join(place, entry.Name()), key+"/", prefix)
		default:
			keys = append(keys, key)
		}
	}
	return keys
}

// Scratch returns a place for bytes that are not yet an object.
func (s *Store) Scratch(name string) string {
	return filepath.Join(s.dir, "uploads", filepath.Base(name))
}

// Put stores an object, which appears whole or not at all. A key that ends in a slash only makes a folder.
func (s *Store) Put(bucket, key string, content io.Reader, metadata map[string]string) (Object, error) {
	place, err := s.path(bucket, key)
	if err != nil {
		return Object{}, err
	}
	if strings.HasSuffix(key, "/") {
		return Object{}, os.MkdirAll(place, 0o700)
	}
	file, err := os.CreateTemp(filepath.Join(s.dir, "uploads"), "put")
	if err != nil {
		return Object{}, err
	}
	defer os.Remove(file.Name())
	sum := md5.New()
	_, err = io.Copy(io.MultiWriter(file, sum), content)
	// A file system's own clock is so coarse that two racing uploads could share a version, and so an ETag.
	err = errors.Join(err, file.Close(), os.Chtimes(file.Name(), time.Time{}, time.Now()))
	info, statErr := os.Stat(file.Name())
	if err := errors.Join(err, statErr, os.MkdirAll(filepath.Dir(place), 0o700)); err != nil {
		return Object{}, err
	}
	object := Object{Bucket: bucket, Key: key, Size: info.Size(), Modified: info.ModTime(), ETag: hex.EncodeToString(sum.Sum(nil))}
	if err := s.writeMetadata(object, metadata); err != nil {
		return Object{}, err
	}
	s.etags.Store(version{path: place, size: object.Size, modified: object.Modified.UnixNano()}, object.ETag)
	return object, os.Rename(file.Name(), place)
}

// metadataPath depends on the content, so that an overwrite that is cut off leaves the old object its metadata.
func (s *Store) metadataPath(o Object) string {
	sum := sha256.Sum256([]byte(o.Bucket + "/" + o.Key + "/" + o.ETag))
	return filepath.Join(s.dir, "metadata", hex.EncodeToString(sum[:16]))
}

func (s *Store) writeMetadata(o Object, metadata map[string]string) error {
	if len(metadata) == 0 {
		return nil
	}
	encoded, err := json.Marshal(metadata)
	if err != nil {
		return err
	}
	return os.WriteFile(s.metadataPath(o), encoded, 0o600)
}

// Metadata returns what was stored beside the object, by lower-case name.
func (s *Store) Metadata(o Object) (metadata map[string]string, err error) {
	encoded, err := os.ReadFile(s.metadataPath(o))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &metadata)
	return metadata, err
}

// Delete removes an object.
func (s *Store) Delete(o Object) error {
	place, err := s.path(o.Bucket, o.Key)
	if err != nil {
		return err
	}
	return errors.Join(os.Remove(place), os.RemoveAll(s.metadataPath(o)))
}
