//go:build linux

package load_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

// BenchmarkWideFiles times the first plan of a table and its load, which reads every file.
func BenchmarkWideFiles(b *testing.B) {
	const columns = 2000
	random := rand.New(rand.NewPCG(1, 0))
	inOrder := slices.Sorted(slices.Values(random.Perm(columns)))
	b.Run("one header", func(b *testing.B) { planWideFiles(b, func() []int { return inOrder }) })
	b.Run("shuffled headers", func(b *testing.B) { planWideFiles(b, func() []int { return random.Perm(columns) }) })
	b.Run("subsets of a header", func(b *testing.B) {
		planWideFiles(b, func() []int { return slices.Sorted(slices.Values(random.Perm(columns)[100:])) })
	})
}

func planWideFiles(b *testing.B, nextColumns func() []int) {
	const files, rows = 1000, 5
	for b.Loop() {
		h := acctest.New(b)
		for file := range files {
			h.Write(fmt.Sprintf("in/%04d.csv", file), wideFile(nextColumns(), file*rows, rows))
		}
		h.CLI(config)
		binary, pids := recordingProvider(b)
		cli := h.CLIWith(binary)
		peak := peakMemory(pids, func() { timed(b, "plan", func() { cli.Plan(2) }) })
		b.ReportMetric(float64(peak)/1e6, "provider-peak-MB")
	}
}

func wideFile(columns []int, firstRow, rows int) string {
	shapes := []string{"%d", "%d.25", "text %d", "%d-01-31", "%d-01-31T10:00:00Z"}
	var text strings.Builder
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = fmt.Sprint("Field ", column)
	}
	fmt.Fprintln(&text, strings.Join(cells, ","))
	for row := firstRow; row < firstRow+rows; row++ {
		for i, column := range columns {
			cells[i] = fmt.Sprintf(shapes[column%len(shapes)], 1990+(row+column)%997)
		}
		fmt.Fprintln(&text, strings.Join(cells, ","))
	}
	return text.String()
}
