package bucket

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gocloud.dev/blob"

	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/source"
)

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func isListing(r *http.Request) bool { return r.URL.Query().Has("list-type") }
func isFetch(r *http.Request) bool   { return r.Method == http.MethodGet && !isListing(r) }
func isSigned(r *http.Request) bool  { return r.Header.Get("Authorization") != "" }

func TestAccess(t *testing.T) {
	for _, test := range []struct {
		name, pattern string
		credentials   bool
		refuses       func(*http.Request) bool
		want          string // in the error
	}{
		{"private", "/", true, func(r *http.Request) bool { return !isSigned(r) }, ""},
		{"public", "/", false, func(*http.Request) bool { return false }, ""},
		{"public, with foreign credentials", "/", true, isSigned, ""},
		{"public objects in a closed listing", "/a.csv", false, isListing, ""},
		{"closed listing", "/", true, isListing, "access is denied (AccessDenied); check that the credentials"},
		{"closed objects", "/", true, isFetch, "s3://lake/a.csv: access is denied"},
		{"private, without credentials", "/", false, func(r *http.Request) bool { return !isSigned(r) }, "no credentials were found"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := startS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
				if test.refuses(r) {
					refuse(w, http.StatusForbidden, "AccessDenied")
				} else {
					s3.ServeHTTP(w, r)
				}
			})
			s.put("a.csv", []byte("id\n1\n"))
			if !test.credentials {
				t.Setenv("AWS_ACCESS_KEY_ID", "")
			}
			_, err := newScanner().Infer(t.Context(), infer.Request{Files: []string{s.url + test.pattern}})
			if (test.want == "") != (err == nil) || err != nil && (!errors.Is(err, source.ErrDenied) || !strings.Contains(err.Error(), test.want)) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func newScanner() *infer.Scanner { return infer.NewScanner(source.Resolver{Buckets: &Opener{}}) }

func TestAPublicBucketStartsNoSearchForCredentials(t *testing.T) {
	s := startS3(t, nil)
	s.put("a.csv", []byte("id\n1\n"))
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	opener := &Opener{}
	at := source.BucketURL{Scheme: "s3", Name: bucketName}
	_, err := opener.Open(t.Context(), at)
	must(t, err)
	for _, id := range opener.buckets[at].identities {
		if id.signed {
			id.connect = func() (*blob.Bucket, error) {
				t.Error("credentials were looked for")
				return nil, errNoCredentials
			}
		}
	}
	_, err = infer.NewScanner(source.Resolver{Buckets: opener}).Infer(t.Context(), infer.Request{Files: []string{s.url}})
	must(t, err)
}

func TestTheBucketsRegionIsFound(t *testing.T) {
	s := startS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		if strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			s3.ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		refuse(w, http.StatusMovedPermanently, "PermanentRedirect")
	})
	s.put("a.csv", []byte("id\n1\n"))
	only(t, s.url)
}

// cutOff answers with the full length in the header, but only the first bytes of the body.
func cutOff(w http.ResponseWriter, r *http.Request, s3 http.Handler, sent int) {
	whole := httptest.NewRecorder()
	s3.ServeHTTP(whole, r)
	maps.Copy(w.Header(), whole.Header())
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Bytes()[:min(sent, whole.Body.Len())])
}

func TestBrokenDownloads(t *testing.T) {
	content := bytes.Repeat([]byte("0123456789\n"), 100)
	for _, test := range []struct {
		name  string
		fetch func(n int64, s server) (sent int) // below zero for a server error
		want  string
	}{
		{"resumed", func(int64, server) int { return 99 }, ""},
		{"retried", func(n int64, _ server) int { return int(n-2) * len(content) }, ""},
		{"never finished", func(n int64, _ server) int { return max(2-int(n), 0) * 99 }, "keeps breaking off, at byte 99 of 1100"},
		{"replaced half way", func(n int64, s server) int {
			if n == 2 {
				s.put("a.csv", bytes.ToUpper(bytes.ReplaceAll(content, []byte("0"), []byte("x"))))
			}
			return 99
		}, "changed after it was listed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var s server
			var fetches atomic.Int64
			s = startS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
				if !isFetch(r) {
					s3.ServeHTTP(w, r)
				} else if sent := test.fetch(fetches.Add(1), s); sent < 0 {
					refuse(w, http.StatusInternalServerError, "InternalError")
				} else {
					cutOff(w, r, s3, sent)
				}
			})
			s.put("a.csv", content)
			got, err := read(t, only(t, s.url))
			if test.want == "" && (err != nil || !bytes.Equal(got, content)) || test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)) {
				t.Errorf("got %d bytes and %v, want %q", len(got), err, test.want)
			}
		})
	}
}

func TestALargeObjectIsFetchedInParts(t *testing.T) {
	content := make([]byte, 40<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	var fetches, replacedAfter atomic.Int64
	s := startS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		if !isFetch(r) {
			s3.ServeHTTP(w, r)
			return
		}
		if n := fetches.Add(1); replacedAfter.Load() > 0 && n > replacedAfter.Load() {
			w.Header().Set("ETag", `"another"`)
		}
		http.ServeContent(w, r, "a.txt", time.Time{}, bytes.NewReader(content))
	})
	s.put("a", content)
	file := only(t, s.url)
	if got, err := read(t, file); err != nil || !bytes.Equal(got, content) || fetches.Load() != 11 {
		t.Errorf("got %d bytes in %d fetches, %v", len(got), fetches.Load(), err)
	}
	replacedAfter.Store(fetches.Load() + 9)
	if _, err := read(t, file); !errors.Is(err, source.ErrChanged) {
		t.Errorf("an object replaced between parts gave %v", err)
	}
}

// serveListing makes up a listing too long to store. Key number i is i*7919%count seconds
// old, so the newest are spread over the pages.
func serveListing(w http.ResponseWriter, r *http.Request, count int, content string) {
	from, _ := strconv.Atoi(r.URL.Query().Get("continuation-token"))
	to := min(from+1000, count)
	page := []byte("<ListBucketResult>")
	for i := from; i < to; i++ {
		modified := time.Unix(int64(2e9-i*7919%count), 0).UTC().Format(time.RFC3339)
		page = fmt.Appendf(page, "<Contents><Key>%06d.csv</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>", i, len(content), modified)
	}
	if to < count {
		page = fmt.Appendf(page, "<IsTruncated>true</IsTruncated><NextContinuationToken>%d</NextContinuationToken>", to)
	}
	_, _ = w.Write(append(page, "</ListBucketResult>"...))
}

func TestOnlyTheNewestAreFetched(t *testing.T) {
	const objects, wanted, content = 100_000, 20, "id\n1\n"
	var fetched atomic.Int64
	s := startS3(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		switch {
		case isListing(r):
			serveListing(w, r, objects, content)
		case isFetch(r):
			fetched.Add(1)
			if i, _ := strconv.Atoi(strings.Trim(r.URL.Path, "/lake.csv")); i*7919%objects >= wanted {
				t.Errorf("%s is not among the newest", r.URL.Path)
			}
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
		}
	})
	result, err := newScanner().Infer(t.Context(), infer.Request{Files: []string{s.url}, MaxFiles: wanted})
	must(t, err)
	if sample := result.Sample; fetched.Load() != wanted || sample.Rows != wanted || !sample.Partial {
		t.Errorf("%d fetches gave %d rows, and partial is %t", fetched.Load(), sample.Rows, sample.Partial)
	}
}

func TestASmallObjectIsFetchedOnceForEachVersion(t *testing.T) {
	var fetched atomic.Int64
	s := startS3(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		if isFetch(r) {
			fetched.Add(1)
		}
		s3.ServeHTTP(w, r)
	})
	scanner := newScanner()
	for _, content := range []string{"id\n1\n", "id\n1\n", "id\n2\n"} {
		s.put("a.csv", []byte(content))
		files, _, err := scanner.List(t.Context(), []string{s.url}, 0)
		must(t, err)
		if got, err := read(t, files[0]); err != nil || string(got) != content {
			t.Errorf("read %q, %v; want %q", got, err, content)
		}
	}
	if fetched.Load() != 2 {
		t.Errorf("two versions took %d fetches", fetched.Load())
	}
}
