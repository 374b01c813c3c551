//go:build linux

package load_test

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-inferred/internal/acctest"
)

// BenchmarkZipMembers reads one archive of many files.
func BenchmarkZipMembers(b *testing.B) {
	atTwoSizes(b, config, 200, func(b *testing.B, h *acctest.Harness, members int) int64 {
		return writeZip(b, h, members, 10<<10)
	})
}

// BenchmarkZipMegabytes reads one archive of one file.
func BenchmarkZipMegabytes(b *testing.B) {
	atTwoSizes(b, config, 10, func(b *testing.B, h *acctest.Harness, megabytes int) int64 {
		return writeZip(b, h, 1, megabytes<<20)
	})
}

// BenchmarkPartitionDays reads a folder for each day.
func BenchmarkPartitionDays(b *testing.B) {
	atTwoSizes(b, config, 365, func(b *testing.B, h *acctest.Harness, days int) (rows int64) {
		for i := range days {
			day := time.Date(2015, 1, 1+i, 0, 0, 0, 0, time.UTC)
			rows += writeEvents(b, h.Write("in/region=north/date="+day.Format(time.DateOnly)+"/events.csv", ""), rows, 2<<10)
		}
		return rows
	})
}

// BenchmarkMergeFiles merges files of which each corrects half of the one before.
func BenchmarkMergeFiles(b *testing.B) {
	merging := strings.TrimSuffix(config, "}") + "  mode = \"merge\"\n  key = [\"ID\"]\n}"
	atTwoSizes(b, merging, 30, func(b *testing.B, h *acctest.Harness, files int) (keys int64) {
		var first int64
		for i := range files {
			rows := writeEvents(b, h.Write(fmt.Sprintf("in/%04d.csv", i), ""), first, 100<<10)
			first, keys = first+rows/2, first+rows
		}
		return keys
	})
}

// atTwoSizes times every step at a usual size and at ten times that. Its write fills the
// folder "in", and returns the rows that the table must end with.
func atTwoSizes(b *testing.B, config string, usual int, write func(b *testing.B, h *acctest.Harness, size int) int64) {
	provider, err := acctest.Binary()
	must(b, err)
	for _, size := range []int{usual, 10 * usual} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				h := acctest.New(b)
				rows := write(b, h, size)
				cli := h.CLI(config)
				timed(b, "infer", func() { must(b, exec.CommandContext(b.Context(), provider, "infer", filepath.Join(h.Dir, "in")).Run()) })
				timed(b, "plan", func() { cli.Plan(2) })
				h.NewStatements()
				timed(b, "apply", func() { cli.Expect(0, "apply", "-auto-approve") })
				b.ReportMetric(float64(len(h.NewStatements())), "statements")
				timed(b, "next-plan", func() { cli.Plan(0) })
				wantCount(b, h, rows)
			}
		})
	}
}

func writeZip(b *testing.B, h *acctest.Harness, members, memberBytes int) (rows int64) {
	folder := b.TempDir()
	for i := range members {
		rows += writeEvents(b, filepath.Join(folder, fmt.Sprintf("%04d.csv", i)), rows, memberBytes)
	}
	file, err := os.Create(h.Write("in/events.zip", ""))
	must(b, err)
	archive := zip.NewWriter(file)
	must(b, archive.AddFS(os.DirFS(folder)))
	must(b, archive.Close())
	must(b, file.Close())
	return rows
}
