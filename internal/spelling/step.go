package spelling

import "slices"

// step is an element, and the steps that may come after it in some layout.
type step struct {
	*Element
	next []*step

	// These spare most of the search: the bytes that the step may start with, that may come
	// right after it, and that the text may end with if it is taken.
	starts, before, endings byteSet
	oneByte                 bool
}

// byteSet has a bit for each byte. It is small because hundreds are made at each start of the process.
type byteSet [4]uint64

func (set *byteSet) has(c byte) bool { return set[c/64]>>(c%64)&1 != 0 }

func (set *byteSet) add(bytes string) {
	for _, c := range []byte(bytes) {
		set[c/64] |= 1 << (c % 64)
	}
}

func (set *byteSet) addAll(other *byteSet) {
	for i, bits := range other {
		set[i] |= bits
	}
}

func newStep(e *Element, next []*step) *step {
	s := &step{Element: e, next: next, oneByte: len(e.literal) == 1}
	s.starts.add(e.first)
	for _, following := range next {
		s.before.add(following.first)
		s.endings.addAll(&following.endings)
		if following == end {
			s.endings.add(e.last)
		}
	}
	return s
}

var (
	end            = &step{Element: &Element{}}
	momentElements = split(moments(dates))
	start          = newStep(&Element{}, compile(momentElements))
)

// openings holds the bytes that may follow each count of first digits.
var openings = func() (sets [len("YYYY") + 1]byteSet) {
	for _, s := range start.next {
		if s.mostDigits == 0 {
			sets[0].add(s.first)
			continue
		}
		for digits := s.fewestDigits; digits <= s.mostDigits; digits++ {
			sets[digits].addAll(&s.before)
		}
	}
	return sets
}()

// compile works from the end of the layout, so that what follows a step is known when it is made.
func compile(layout []*Element) []*step {
	type group struct{ after, choices []*step }
	var open []group
	steps := []*step{end}
	for _, e := range slices.Backward(layout) {
		inner := len(open) - 1
		switch e.name {
		case ")":
			open = append(open, group{after: steps})
		case "]":
			open = append(open, group{after: steps, choices: steps})
		case "|":
			open[inner].choices = merge(steps, open[inner].choices)
			steps = open[inner].after
		case "(", "[":
			steps = merge(steps, open[inner].choices)
			open = open[:inner]
		default:
			steps = []*step{newStep(e, steps)}
		}
	}
	return steps
}

// merge joins the steps that have the same element, so that a shared start is read once.
func merge(steps, others []*step) []*step {
	steps = slices.Clone(steps)
	for _, other := range others {
		i := slices.IndexFunc(steps, func(s *step) bool { return s.name == other.name })
		if i < 0 {
			steps = append(steps, other)
		} else if steps[i] != other {
			steps[i] = newStep(other.Element, merge(steps[i].next, other.next))
		}
	}
	return steps
}
