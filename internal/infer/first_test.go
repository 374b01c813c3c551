package infer

import (
	"runtime"
	"strconv"
	"testing"

	"terraform-provider-inferred/internal/evidence"
)

func TestAPollKeepsLittleOfEachHeader(t *testing.T) {
	const width = 500
	files := make([]*evidence.File, 100)
	for i := range files {
		files[i] = &evidence.File{Dialect: evidence.Dialect{Type: evidence.CSV, Header: true}, Records: &evidence.Node{}}
		for column := range width {
			if column != i {
				files[i].Records.AddField(evidence.Key{Name: "c" + strconv.Itoa(column)})
			}
		}
	}
	var before, after runtime.MemStats
	votes := &poll{byTraits: map[traits]*candidate{}}
	runtime.ReadMemStats(&before)
	for _, file := range files {
		votes.count(file)
	}
	runtime.ReadMemStats(&after)
	if perName := (after.TotalAlloc - before.TotalAlloc) / uint64(width*len(files)); perName > 50 {
		t.Errorf("allocated %d bytes for each name of each file", perName)
	}
	expected, err := votes.settle()
	if err != nil || len(expected.Names) != width || !votes.areMetBy(expected) {
		t.Errorf("settled on %+v, %v; want all %d names", expected, err, width)
	}
}
