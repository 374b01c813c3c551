package load_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/errgroup"

	"terraform-provider-inferred/internal/acctest/account"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/load"
)

// Whatever happens to the files, the states and the applies, the table holds what someone
// who watched the files would expect. INFERRED_STORIES sets how many stories are told.
func TestLifeOfFilesAgainstAModel(t *testing.T) {
	t.Parallel()
	stories, err := strconv.Atoi(cmp.Or(os.Getenv("INFERRED_STORIES"), "12"))
	must(t, err)
	for seed := range uint64(stories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newStory(t, seed)
			for range 4 {
				for range 1 + s.random.IntN(4) {
					s.disturb()
				}
				s.applyAll()
			}
		})
	}
}

// document is a file as its owner thinks of it, whatever it is called.
type document struct {
	name string // from the root
	ids  []int
	// loaded and loadedAs are its ids and base name when it was last delivered.
	loaded   []int
	loadedAs string
	// before is what it held at this path before it was rewritten.
	before   []int
	archived bool
	// A file that is both moved and rewritten is a new one to any observer, and so is a twin of another.
	moved, rewritten, twin bool
	// strayed means that it has left one load's folder for another's, so that the first takes it to be gone.
	strayed bool
}

// story is a table, its loads, and the model of what it should hold.
type story struct {
	*fixture
	random  *rand.Rand
	loads   []*fixture
	folders []string
	// suffix says whether the files are CSV, or JSON documents or Parquet, which do not grow at their ends.
	suffix    string
	documents []*document
	counter   int
	events    []string

	want []int
	// answer is what the owner would say if asked whether a file is in the table.
	answer load.OnUncertain
	// killed means that some state missed the last commit.
	killed bool
}

func newStory(t *testing.T, seed uint64) *story {
	s := &story{fixture: newFixture(t, account.NewSandbox(t)), random: rand.New(rand.NewPCG(seed, 12)), folders: []string{"east"}, suffix: ".csv"}
	s.dir += "/checkout"
	s.Files = []string{s.dir}
	switch seed % 4 {
	case 0:
		s.OnChange, s.folders = load.AppendChange, []string{"east", "west"}
	case 1:
		s.OnChange, s.folders = load.ReplaceChange, []string{"east", "west"}
	case 2:
		s.Mode = load.Replace
	case 3:
		s.Mode, s.Key, s.DeleteWhen = load.Merge, []string{"SLOT"}, "ID % 5 = 0"
	}
	request := withFileName
	switch seed % 5 {
	case 0:
		s.suffix, request.Format.RecordsPath = ".json", "data"
	case 1:
		s.suffix = ".parquet"
	}
	s.arrive()
	s.create(request)
	for _, folder := range s.folders {
		s.write(folder+"/empty"+s.suffix, "") // so that a new load's pattern matches
		s.loads = append(s.loads, s.otherLoad(folder))
	}
	return s
}

const slots = 7

func (s *story) next() int {
	s.counter++
	return s.counter
}

func (s *story) newIDs() (ids []int) {
	for range 1 + s.random.IntN(3) {
		ids = append(ids, s.next())
	}
	return ids
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func (s *story) newFolder() string { return fmt.Sprintf("%s/%d/", pick(s.random, s.folders), s.next()) }

func (s *story) newName() string { return fmt.Sprint(s.newFolder(), s.next(), s.suffix) }

func (s *story) note(format string, args ...any) {
	s.events = append(s.events, fmt.Sprintf(format, args...))
}

func (s *story) fail(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("%s\nafter:\n  %s", fmt.Sprintf(format, args...), strings.Join(s.events, "\n  "))
}

func (s *story) store(d *document) {
	head, row, separator, tail := "id,slot\n", "%d,%d\n", "", ""
	if s.suffix != ".csv" {
		head, row, separator, tail = `{"data": [`, `{"id": %d, "slot": %d}`, ",", "]}"
	}
	rows := make([]string, len(d.ids))
	for i, id := range d.ids {
		rows[i] = fmt.Sprintf(row, id, id%slots)
	}
	text := head + strings.Join(rows, separator) + tail
	if s.suffix == ".parquet" {
		fields := []arrow.Field{{Name: "id", Type: arrow.PrimitiveTypes.Int64}, {Name: "slot", Type: arrow.PrimitiveTypes.Int64}}
		text = parquetOf(s.t, fields, "["+strings.Join(rows, separator)+"]", 2)
	}
	if strings.HasSuffix(d.name, ".gz") {
		text = gzipped(s.t, text)
	}
	s.write(d.name, text)
}

func (s *story) add(d *document) {
	s.documents = append(s.documents, d)
	s.store(d)
	s.note("%s arrives with %v", d.name, d.ids)
}

// arrive gives many files one base name, as Spark does.
func (s *story) arrive() {
	s.add(&document{name: pick(s.random, []string{s.newName(), s.newFolder() + "part" + s.suffix}), ids: s.newIDs()})
}

func (s *story) relocate(d *document, name string) {
	s.note("%s becomes %s", d.name, name)
	s.remove(d.name)
	d.strayed = d.strayed || name[:4] != d.name[:4]
	d.name, d.moved, d.before = name, true, nil
	s.store(d)
}

func (s *story) rewrite(d *document, ids []int) {
	s.note("%s now has %v", d.name, ids)
	d.ids = ids
	s.store(d)
}

// disturb makes one thing happen.
func (s *story) disturb() {
	for {
		d := pick(s.random, s.documents)
		var happened bool
		switch kind := s.random.IntN(10); {
		case kind < 2:
			s.arrive()
			happened = true
		case kind < 4:
			happened = s.disturbSetup()
		case d.archived:
			happened = s.disturbArchive(d)
		case kind < 7:
			happened = s.disturbPath(d)
		default:
			happened = s.disturbContent(d)
		}
		if happened {
			return
		}
	}
}

func (s *story) disturbPath(d *document) bool {
	switch event := s.random.IntN(4); {
	case d.rewritten || d.twin && d.loaded == nil:
		return false
	case event == 0:
		s.relocate(d, s.newFolder()+path.Base(d.name))
	case event == 1 && strings.HasSuffix(d.name, ".gz"):
		s.relocate(d, strings.TrimSuffix(d.name, ".gz"))
	case event == 1:
		s.relocate(d, d.name+".gz")
	case d.twin:
		return false
	case event == 2 && s.answer != load.LoadUncertain:
		s.relocate(d, s.newName())
		s.answer = load.SkipUncertain
	case event == 3 && !d.moved && (d.loaded == nil || slices.Equal(d.ids, d.loaded)):
		s.note("%s is archived", d.name)
		s.remove(d.name)
		d.archived = true
	default:
		return false
	}
	return true
}

func (s *story) disturbContent(d *document) bool {
	atRest := !d.moved && slices.Equal(d.ids, d.loaded)
	switch event := s.random.IntN(4); {
	case d.twin:
		return false
	case event == 0:
		s.rewrite(d, slices.Concat(d.ids, s.newIDs()))
		d.before = nil
	case event == 1 && atRest:
		d.before, d.rewritten = d.ids, true
		s.rewrite(d, s.newIDs())
	// Only the load of a replaced table can always tell at plan time that its state has missed a commit.
	case event == 2 && atRest && d.before != nil && (!s.killed || s.Mode == load.Replace):
		s.rewrite(d, d.before)
		d.before, d.rewritten = nil, true
	case event == 3 && atRest && (!d.strayed || s.answer != load.SkipUncertain):
		d.twin, d.rewritten = true, true
		if d.strayed {
			s.answer = load.LoadUncertain
		}
		s.add(&document{name: s.newName(), ids: d.ids, twin: true})
	default:
		return false
	}
	return true
}

func (s *story) disturbArchive(d *document) bool {
	switch {
	case d.twin:
		return false
	case s.random.IntN(2) == 0:
		s.note("%s comes back", d.name)
		d.archived = false
		s.store(d)
	case s.answer != load.SkipUncertain: // the same bytes are delivered again
		d.twin, s.answer = true, load.LoadUncertain
		s.add(&document{name: s.newName(), ids: d.ids, twin: true})
	default:
		return false
	}
	return true
}

func (s *story) disturbSetup() bool {
	switch event := s.random.IntN(5); {
	case event == 0:
		s.note("a state is lost")
		pick(s.random, s.loads).loseState()
	case event == 1 && len(s.loads) < 4:
		s.note("a load with its own state is added")
		s.loads = append(s.loads, s.otherLoad(pick(s.random, s.folders)+"/**/*"))
	case event == 2 && len(s.want) > 0:
		s.empty("TRUNCATE TABLE {table}")
	case event == 3:
		s.empty("DROP TABLE {table}")
		s.createTable()
	case event == 4:
		return s.moveCheckout()
	default:
		return false
	}
	return true
}

func (s *story) empty(statement string) {
	s.note("%s", statement)
	s.sql(statement)
	s.want = nil
	for _, d := range s.documents {
		d.loaded = nil
	}
}

func (s *story) moveCheckout() bool {
	if slices.ContainsFunc(s.documents, func(d *document) bool { return d.rewritten }) {
		return false
	}
	s.note("the checkout moves")
	from := s.dir
	s.dir += "x"
	must(s.t, os.Rename(from, s.dir))
	for _, l := range s.loads {
		l.Files = []string{s.dir + strings.TrimPrefix(l.Files[0], from)}
	}
	for _, d := range s.documents {
		d.moved, d.before = true, nil
	}
	return true
}

// applyAll applies every load, with some mishap, and compares the table with the model.
func (s *story) applyAll() {
	s.random.Shuffle(len(s.loads), func(i, j int) { s.loads[i], s.loads[j] = s.loads[j], s.loads[i] })
	first := s.loads[0]
	saved, proven := first.memory, first.Proven
	mishap := pick(s.random, []string{"none", "race", "refusal", "interrupt", "kill"})
	s.note("apply, with mishap %s", mishap)
	s.befall(mishap, first)
	for _, l := range s.loads {
		s.applyOne(l)
	}
	s.deliver()
	want := make([]string, len(s.want))
	for i, id := range s.want {
		want[i] = strconv.Itoa(id)
	}
	slices.Sort(want)
	if got := s.rows("ID"); !slices.Equal(got, want) {
		s.fail("the table has %v, want %v", got, want)
	}
	for _, l := range s.loads {
		if preview, err := l.plan(); err != nil || preview.Pending {
			s.fail("the next plan of %s is not empty (%v)", l.Files, err)
		}
	}
	if s.killed = mishap == "kill"; s.killed {
		first.memory, first.Proven = saved, proven
	}
	s.answer = ""
}

// befall runs applies whose states are not saved.
func (s *story) befall(mishap string, first *fixture) {
	answered := func(l *fixture) load.Request {
		request := l.Request
		request.OnUncertain = s.answer
		return request
	}
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	switch mishap {
	case "race":
		var applies errgroup.Group
		for _, l := range append(s.loads[:len(s.loads):len(s.loads)], first) {
			loader := l.loader()
			applies.Go(func() error {
				_, err := loader.Apply(ctx, answered(l), l.memory)
				return err
			})
		}
		if err := applies.Wait(); err != nil {
			s.fail("a racing apply failed: %v", err)
		}
	case "refusal":
		s.FailAt(1 + s.random.IntN(10))
		_, _ = first.loader().Apply(ctx, answered(first), first.memory) // it may finish first
		s.FailAt(0)
	case "interrupt":
		loader, steps := first.loader(), s.random.IntN(5)
		loader.Progress = func(context.Context, string) {
			if steps--; steps < 0 {
				cancel()
			}
		}
		_, _ = loader.Apply(ctx, answered(first), first.memory)
	}
}

// applyOne answers the question of on_uncertain only when it is asked, and only if there is cause.
func (s *story) applyOne(l *fixture) {
	for _, answer := range []load.OnUncertain{"", cmp.Or(s.answer, load.SkipUncertain)} {
		l.OnUncertain = answer
		preview, err := l.plan()
		mayAsk := answer == "" && (s.answer != "" || s.killed && err != nil)
		if err == nil && preview.Pending {
			_, err = l.tryApply()
		}
		if err == nil {
			break
		}
		if doubt, _ := finding.In(err); doubt.Code != load.Uncertain || !mayAsk {
			s.fail("%s failed: %v", l.Files, err)
		}
	}
	l.OnUncertain = ""
}

// deliver is the model of an apply.
func (s *story) deliver() {
	present := slices.DeleteFunc(slices.Clone(s.documents), func(d *document) bool { return d.archived })
	slices.SortFunc(present, func(a, b *document) int { return strings.Compare(a.name, b.name) })
	if s.Mode == load.Replace && len(present) > 0 {
		s.want = nil
	}
	for _, d := range present {
		name := path.Base(strings.TrimSuffix(d.name, ".gz"))
		switch unchanged := slices.Equal(d.ids, d.loaded); {
		case s.Mode == load.Merge && (!unchanged || name != d.loadedAs):
			s.merge(d.ids)
		case s.Mode == load.Merge, s.Mode != load.Replace && unchanged:
		case s.OnChange == load.ReplaceChange:
			s.want = append(slices.DeleteFunc(s.want, func(id int) bool { return slices.Contains(d.loaded, id) }), d.ids...)
		default:
			s.want = append(s.want, d.ids...)
		}
		d.loaded, d.loadedAs, d.moved, d.rewritten = d.ids, name, false, false
	}
}

func (s *story) merge(ids []int) {
	bySlot := map[int]int{}
	for _, id := range slices.Concat(s.want, ids) {
		bySlot[id%slots] = id
	}
	s.want = slices.DeleteFunc(slices.Collect(maps.Values(bySlot)), func(id int) bool { return id%5 == 0 })
}
