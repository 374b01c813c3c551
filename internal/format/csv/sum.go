package csv

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/spelling"
	"terraform-provider-inferred/internal/startup"
)

// amount is an exact number: units of 10 to the power of -scale.
type amount struct {
	units big.Int
	scale int
}

// parse reads a number with a decimal mark, and any unit, grouping or accountant's sign.
func (a *amount) parse(text []byte, mark byte) bool {
	const longest = 64
	if len(text) > longest {
		return false
	}
	if seconds, ok := readDuration(text); ok {
		a.units.SetInt64(seconds)
		a.scale = 0
		return true
	}
	text, exponent := cutExponent(text)
	written, ok := readAmount(text)
	if !ok {
		return false
	}
	whole, fraction, _ := bytes.Cut(written.Numeral, []byte{mark})
	digits, ok := appendUngrouped(make([]byte, 0, longest), whole)
	if !ok || !a.setDigits(append(digits, fraction...)) {
		return false
	}
	a.scale = len(fraction) - exponent
	if written.Negative || written.Side == spelling.Debit {
		a.units.Neg(&a.units)
	}
	return true
}

// readAmount also takes units that leave a column text, such as kg, since totals are no data there either.
func readAmount(text []byte) (spelling.Amount, bool) {
	var known, bare spelling.Amount
	if known.Read(text) {
		return known, true
	}
	isUnitPart := func(c rune) bool { return !strings.ContainsRune("0123456789.()"+spelling.Minuses, c) }
	ok := bare.Read(bytes.TrimFunc(anyUnit().ReplaceAll(text, []byte(" ")), isUnitPart))
	return bare, ok
}

var anyUnit = startup.Regexp(`\pL+\.?|\p{Sc}`)

var duration = startup.Regexp(`^(\d{1,6}):([0-5]\d)(?::([0-5]\d))?$`)

// readDuration reads the hours of a time sheet, such as 7:30.
func readDuration(text []byte) (seconds int64, ok bool) {
	if bytes.IndexByte(text, ':') < 0 || !duration().Match(text) {
		return 0, false
	}
	for _, part := range duration().FindSubmatch(text)[1:] {
		count, _ := strconv.ParseInt(string(part), 10, 64) // missing seconds are 0
		seconds = 60*seconds + count
	}
	return seconds, true
}

func cutExponent(text []byte) (number []byte, exponent int) {
	const largest = 64
	at := bytes.LastIndexAny(text, "eE")
	if at <= 0 {
		return text, 0
	}
	exponent, err := strconv.Atoi(string(text[at+1:]))
	if err != nil || max(exponent, -exponent) > largest {
		return text, 0
	}
	return text[:at], exponent
}

// appendUngrouped fails unless the last group of several has three digits.
func appendUngrouped(digits, whole []byte) (_ []byte, ok bool) {
	group := 0
	for _, c := range whole {
		if isDigit(c) {
			digits, group = append(digits, c), group+1
		} else {
			group = 0
		}
	}
	return digits, group == len(digits) || group == 3
}

func (a *amount) setDigits(digits []byte) bool {
	if small, err := strconv.ParseUint(string(digits), 10, 64); err == nil {
		a.units.SetUint64(small) // which allocates nothing
		return true
	}
	_, ok := a.units.SetString(string(digits), 10)
	return ok
}

func (a *amount) float() float64 {
	units, _ := a.units.Float64()
	return units * math.Pow10(-a.scale)
}

// align gives two amounts the same scale.
func align(a, b *amount) {
	if a.scale > b.scale {
		a, b = b, a
	}
	for ; a.scale < b.scale; a.scale++ {
		a.units.Mul(&a.units, ten)
	}
}

var ten = big.NewInt(10)

// sum adds up a column under one decimal mark.
type sum struct {
	total, largest amount
	addends        int  // that are not 0
	spoiled        bool // some number cannot be read with this mark
	latest         amount
}

func (s *sum) add(text []byte, mark byte) {
	if s.spoiled = s.spoiled || !s.latest.parse(text, mark); s.spoiled || s.latest.units.Sign() == 0 {
		return
	}
	s.addends++
	align(&s.total, &s.latest)
	s.total.units.Add(&s.total.units, &s.latest.units)
	if align(&s.largest, &s.latest); s.latest.units.CmpAbs(&s.largest.units) > 0 {
		s.largest.units.Set(&s.latest.units)
	}
}

// compare reports whether a number is the sum, and whether it is larger than any that was added or near the sum.
func (s *sum) compare(text []byte, mark byte) (equal, larger bool) {
	if s.spoiled || !s.latest.parse(text, mark) {
		return false, false
	}
	align(&s.total, &s.latest)
	equal = s.latest.units.Cmp(&s.total.units) == 0
	align(&s.largest, &s.latest)
	const rounding = 0.02 // of the sum, which is not the largest where signs differ
	isNear := s.addends > 1 && math.Abs(s.latest.float()-s.total.float()) < rounding*math.Abs(s.total.float())
	return equal, isNear || s.addends > 0 && s.latest.units.CmpAbs(&s.largest.units) > 0
}

// hasMean reports whether a number is the mean of so many, but for rounding. One digit would be so by chance.
func (s *sum) hasMean(text []byte, mark byte, count int64) bool {
	if s.spoiled || count < 2 || !s.latest.parse(text, mark) || s.latest.units.CmpAbs(ten) < 0 {
		return false
	}
	const doubleError = 1e-14 // in a mean that a spreadsheet wrote in full
	mean := s.total.float() / float64(count)
	return math.Abs(s.latest.float()-mean) <= math.Pow10(-s.latest.scale)/2+doubleError*math.Abs(mean)
}

// digits counts the sum's significant digits, which say how unlikely it is to be met by chance.
func (s *sum) digits() int { return len(bytes.Trim(s.total.units.Append(nil, 10), "-0")) }

const decimalMarks = ".,"

// sums adds up a column under each decimal mark.
type sums [len(decimalMarks)]sum

func (all *sums) add(text []byte) {
	for i := range all {
		all[i].add(bytes.TrimSpace(text), decimalMarks[i])
	}
}

// equalTo returns the sum that a number is equal to. If there is none, it says whether the number is the largest.
func (all *sums) equalTo(text []byte) (_ *sum, largest bool) {
	for i := range all {
		equal, larger := all[i].compare(bytes.TrimSpace(text), decimalMarks[i])
		if equal {
			return &all[i], false
		}
		largest = largest || larger
	}
	return nil, largest
}

func (all *sums) haveMean(text []byte, count int64) bool {
	for i := range all {
		if all[i].hasMean(bytes.TrimSpace(text), decimalMarks[i], count) {
			return true
		}
	}
	return false
}

// isAddend reports whether a cell is a number, or may be one all the same: a duration, or a word such as Gs 300.
func (c *tally) isAddend(k kind, text []byte) bool {
	switch k {
	case number, measure:
		return true
	case word:
		return c.values == 0 && bytes.ContainsAny(text, "0123456789")
	default:
		return k == temporal && len(text) <= len("23:59:59") && duration().Match(text)
	}
}
