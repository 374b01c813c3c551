//go:build linux

package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

const bucket = "s3://bench/in/"

var bucketConfig = strings.NewReplacer(`["in"]`, `["`+bucket+`"]`, `"EVENTS"`, "\"EVENTS\"\n  stage = {}").Replace(config)

// BenchmarkSmallObjects uploads from a bucket. The table reads every object too, and its state is counted.
func BenchmarkSmallObjects(b *testing.B) {
	const objects, objectBytes = 50_000, 300
	for b.Loop() {
		h := acctest.New(b)
		var rows int64
		scratch := filepath.Join(b.TempDir(), "events.csv")
		for i := range objects {
			rows += writeEvents(b, scratch, rows, objectBytes)
			put(b, h, fmt.Sprintf("%05d.csv", i), scratch)
		}
		cli := h.CLI(bucketConfig)
		timed(b, "apply", func() { cli.Expect(0, "apply", "-auto-approve") })
		b.ReportMetric(float64(stateBytes(b, h))/objects, "state-B/file")
		timed(b, "next-plan", func() { cli.Plan(0) })
		wantCount(b, h, rows)
	}
}

// BenchmarkLargeObject counts how often an apply fetches one object. It plans in one process and applies in another.
func BenchmarkLargeObject(b *testing.B) {
	for b.Loop() {
		h := acctest.New(b)
		path := h.Write("events.csv", "")
		rows := writeEvents(b, path, 0, 200<<20)
		size := put(b, h, "events.csv", path)
		h.CLI(bucketConfig)
		binary, pids := recordingProvider(b)
		cli := h.CLIWith(binary)
		fetched := cli.WatchFetches()
		peak := peakMemory(pids, func() {
			timed(b, "apply", func() { cli.Expect(0, "apply", "-auto-approve") })
		})
		b.ReportMetric(float64(peak)/1e6, "provider-peak-MB")
		b.ReportMetric(float64(fetched()["events.csv"])/float64(size), "times-fetched")
		wantCount(b, h, rows)
	}
}

// BenchmarkYearOfZips counts the archives that a plan opens for one more day.
func BenchmarkYearOfZips(b *testing.B) {
	const days, members = 365, 3
	for b.Loop() {
		h := acctest.New(b)
		deliver := func(day int) {
			writeZip(b, h, members, 1<<10+day)
			put(b, h, fmt.Sprintf("%03d.zip", day), filepath.Join(h.Dir, "in", "events.zip"))
		}
		for day := range days {
			deliver(day)
		}
		cli := h.CLI(bucketConfig)
		cli.Expect(0, "apply", "-auto-approve")
		b.ReportMetric(float64(stateBytes(b, h))/(days*members), "state-B/file")
		deliver(days)
		fetched := cli.WatchFetches()
		timed(b, "plan", func() { cli.Plan(2) })
		b.ReportMetric(float64(len(fetched())), "archives-opened")
	}
}

// put copies a file into the bucket, and returns its size.
func put(b *testing.B, h *acctest.Harness, name, path string) int {
	content, err := os.ReadFile(path)
	must(b, err)
	h.PutObject(bucket+name, content)
	return len(content)
}
