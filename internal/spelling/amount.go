package spelling

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// An amount is a numeral (N) in one of these frames, with a unit (U) or a sign (S) that no cast reads.
// Spaces may stand between the pieces.
var frames = strings.Fields("N SN (N) N- UN NU SUN USN SNU (UN) U(N) (NU) (N)U UN- N-U NU-")

// symbolFrames have a currency's symbol (Y) as well as its code, which is the unit: $12.50 USD.
var symbolFrames = strings.Fields("YNU SYNU YSNU (YNU) (YN)U")

var symbols = map[string]string{
	"USD": "$", "AUD": "$", "CAD": "$", "HKD": "$", "MXN": "$", "NZD": "$", "SGD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "¥", "INR": "₹",
}

// zeroFrames are how an accountant's format writes no money: a dash in place of the numeral.
var zeroFrames = []string{"US", "SU"}

const (
	// Percent is the one unit that is no currency.
	Percent = "%"
	// Share is the unit of a workbook's percentages, which are stored as 0.125 for 12.5%. No text has it.
	Share = "fractions of 1"
	// Minuses are the signs that make an amount negative.
	Minuses   = "-\u2013" + trueMinus
	trueMinus = "\u2212"
	// Gaps are the spaces that may stand between the pieces of an amount.
	Gaps = " \u00a0\u202f"
)

const (
	// abbreviations may end in a point, which is no part of the unit.
	abbreviations = "kr Kr Rs Rp Fr SFr руб грн лв"
	// wordlikeUnits need cents, since R 12 may be a road and RM 101 a room.
	wordlikeUnits = "R RM"
)

// StartsCodes reports whether a unit's letters also start diagnoses, versions or conferences.
func StartsCodes(unit string) bool { return slices.Contains([]string{"R", "PHP", "COP"}, unit) }

// IsAbbreviation reports whether a unit may be written with a point after it.
func IsAbbreviation(unit string) bool { return abbreviated[unit] }

var abbreviated, wordlike = setOf(abbreviations), setOf(wordlikeUnits)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// AbbreviationPattern admits an abbreviation, as its first group, with its point.
func AbbreviationPattern() string { return WordPattern(strings.Fields(abbreviations)) + "[.]" }

// units leaves out the currency codes that are more often words or names, such as ALL, TOP and AMD.
var units = strings.Fields(Percent + " $ € £ ¥ ₹ ₩ ₽ ₺ ₪ ₫ ₱ ₴ ₦ ฿ ￥ 円 元 R$ US$ A$ AU$ C$ CA$ HK$ MX$ NT$ NZ$ S$ CN¥ zł Kč " +
	"₡ ₸ ₼ ₾ ₵ AR$ S/ Ft lei Lei TL " + abbreviations + " " + wordlikeUnits + " " +
	"AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNH CNY COP CZK DKK EGP EUR GBP GBX GHS HKD HRK HUF IDR ILS INR ISK JPY KES KRW KWD KZT " +
	"LKR MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD UYU VND XAF XOF ZAR BTC ETH USDC USDT")

// Units lists the currencies and Percent, each before any that it starts with.
func Units() []string {
	return slices.SortedStableFunc(slices.Values(units), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// GroupsByComma reports whether those who write the unit nearly all mean thousands by 1,234.
func GroupsByComma(unit string) bool {
	return slices.Contains([]string{"$", "£", "¥", "₹", "US$", "USD", "GBP", "JPY", "円"}, unit)
}

var unitsByFirstByte = func() (filed [256][]string) {
	for _, unit := range Units() {
		filed[unit[0]] = append(filed[unit[0]], unit)
	}
	return filed
}()

// amountEndings rule out most words by their last byte.
var amountEndings = func() (endings byteSet) {
	endings.add(anyDigit + ").Rr" + Minuses + Gaps)
	for _, unit := range units {
		endings.add(unit[len(unit)-1:])
	}
	return endings
}()

// Amount is a sum of money, a percentage or a number with an accountant's sign, taken apart.
type Amount struct {
	// Numeral is digits and separators, which may be misplaced.
	Numeral  []byte
	Unit     string
	Negative bool
	// LooseSign means that there is no unit, and a sign that codes have too: (12), 12- or - 12.
	LooseSign bool
	// Side is Credit or Debit where that stands in place of a sign.
	Side Side
}

// Read reports whether the whole text is a numeral in one of the frames.
func (a *Amount) Read(text []byte) bool {
	if len(text) == 0 || !amountEndings.has(text[len(text)-1]) {
		return false
	}
	text, a.Side = cutSide(text)
	frame := make([]byte, 0, len("(YNU)"))
	for rest := trimGaps(text); len(rest) > 0; {
		earlierUnit := a.Unit
		piece, length := a.readPiece(rest)
		if length == 0 || len(frame) == cap(frame) {
			return false
		}
		if piece == 'U' && earlierUnit != "" && earlierUnit == symbols[a.Unit] {
			frame[bytes.IndexByte(frame, 'U')] = 'Y'
		}
		frame, rest = append(frame, piece), trimGaps(rest[length:])
	}
	if a.Side != "" && (a.Negative || bytes.IndexByte(frame, 'S') >= 0) {
		return false
	}
	a.LooseSign = a.Unit == "" && len(frame) > 1 && !bytes.HasPrefix(text, []byte(trueMinus))
	hasCurrency := a.Unit != "" && a.Unit != Percent
	if hasCurrency && a.Negative && slices.Contains(zeroFrames, string(frame)) {
		a.Numeral, a.Negative = []byte("0"), false
		return true
	}
	isFramed := slices.Contains(frames, string(frame)) || slices.Contains(symbolFrames, string(frame))
	return isFramed && !a.isCode(text)
}

// readPiece returns the letter of the piece that a text starts with, and its length or 0.
func (a *Amount) readPiece(text []byte) (piece byte, length int) {
	if length = numeralLength(text); length > 0 {
		a.Numeral = text[:length]
		return 'N', length
	}
	for _, unit := range unitsByFirstByte[text[0]] {
		if string(text[:min(len(text), len(unit))]) != unit {
			continue
		}
		a.Unit = unit
		if bytes.HasPrefix(text[len(unit):], []byte(".")) && IsAbbreviation(unit) {
			return 'U', len(unit) + 1
		}
		return 'U', len(unit)
	}
	switch first, size := utf8.DecodeRune(text); {
	case first == '(', first == ')':
		a.Negative = true
		return text[0], size
	case strings.ContainsRune(Minuses, first):
		a.Negative = true
		if a.Numeral != nil {
			return '-', size
		}
		return 'S', size
	case first == '+':
		return 'S', size
	}
	return 0, 0
}

// isCode picks out %20, CAD101, CAD-101, S/101, R 12 and + 33 612 345 678.
func (a *Amount) isCode(text []byte) bool {
	hasMark := bytes.ContainsAny(a.Numeral, ".,")
	if a.Unit == "" {
		return a.LooseSign && !a.Negative && !hasMark
	}
	beforeUnit, afterUnit, _ := bytes.Cut(text, []byte(a.Unit))
	if a.Unit == Percent {
		return bytes.Contains(afterUnit, a.Numeral)
	}
	if wordlike[a.Unit] {
		return bytes.LastIndexAny(a.Numeral, ".,") != len(a.Numeral)-len(".00") || !hasMark
	}
	if last := a.Unit[len(a.Unit)-1]; hasMark || !isLetter(last) && last != '/' {
		return false
	}
	isHyphenated := bytes.HasPrefix(afterUnit, []byte("-")) || bytes.HasPrefix(afterUnit, []byte(" - "))
	if bytes.Contains(afterUnit, a.Numeral) {
		return isHyphenated || bytes.HasPrefix(afterUnit, a.Numeral)
	}
	return bytes.HasSuffix(beforeUnit, []byte("-"))
}

// numeralLength counts the digits that a text starts with, and the separators between them.
func numeralLength(text []byte) (length int) {
	for at := 0; at < len(text); {
		if text[at]-'0' <= 9 {
			at++
			length = at
			continue
		}
		separator, size := utf8.DecodeRune(text[at:])
		if at > length || at == 0 && separator != '.' || !isSeparator(separator) {
			break
		}
		at += size
	}
	return length
}

func isSeparator(c rune) bool {
	isLetter := 'A' <= c && c <= 'z' // the usual case, which needs no search
	return !isLetter && strings.ContainsRune(Separators, c)
}

func trimGaps(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	if len(text) == 0 || text[0] < utf8.RuneSelf {
		return text // far faster than TrimLeft, whose set is not ASCII
	}
	return bytes.TrimLeft(text, Gaps)
}

// CurrencyPattern admits every unit but Percent.
func CurrencyPattern() string {
	return WordPattern(slices.DeleteFunc(Units(), func(unit string) bool { return unit == Percent }))
}

// ZeroPattern admits a currency with a dash for its numeral.
func ZeroPattern() string {
	gaps := "[" + Gaps + "]*"
	dash := gaps + "[" + Minuses + "]" + gaps
	currency := "(" + AbbreviationPattern() + "|" + CurrencyPattern() + ")"
	return gaps + "(" + currency + dash + "|" + dash + currency + ")" + gaps
}

// NumeralPattern admits every numeral of an amount, and some whose separators are misplaced.
const NumeralPattern = `\.?\d([` + Separators + `]?\d)*`

// AmountPattern admits every amount with a numeral, and some texts that are in none of the frames.
func AmountPattern() string {
	signs := "[" + Minuses + "+()" + Gaps + "]*"
	around := signs + "(" + AbbreviationPattern() + "|" + WordPattern(Units()) + ")?" + signs
	return around + NumeralPattern + around + "(" + Credit.Pattern() + "|" + Debit.Pattern() + ")?"
}

// FrameShape admits the amounts of one unit, or of none, once the numeral is made 0 and the gaps are gone.
func FrameShape(unit string) string { return frameShape(unit, symbols[unit]) }

// AnyCurrency stands for every unit but Percent in AnyFrameShape.
const AnyCurrency = "€"

// AnyFrameShape is FrameShape for all units.
func AnyFrameShape() string { return frameShape(AnyCurrency, AnyCurrency) + "|" + FrameShape(Percent) }

func frameShape(unit, symbol string) string {
	pieces := strings.NewReplacer("N", "0", "U", regexp.QuoteMeta(unit), "Y", regexp.QuoteMeta(symbol),
		"S", "["+Minuses+"+]", "-", "["+Minuses+"]", "(", "[(]", ")", "[)]")
	all := frames
	if symbol != "" {
		all = slices.Concat(frames, symbolFrames)
	}
	var shapes []string
	for _, frame := range all {
		if unit != "" || !strings.Contains(frame, "U") {
			shapes = append(shapes, pieces.Replace(frame))
		}
	}
	if unit != "" && unit != Percent {
		dash := "[" + Minuses + "]"
		shapes = append(shapes, regexp.QuoteMeta(unit)+dash, dash+regexp.QuoteMeta(unit))
	}
	return strings.Join(shapes, "|")
}

// NumeralShape admits the numerals that are no codes, and that the scale does not round.
func NumeralShape(decimalMark string, grouped bool, scale int) string {
	mark, separator := marksFor(decimalMark)
	whole := "0|[1-9][0-9]*"
	if grouped {
		whole = groupsShape(separator) + "|" + whole
	}
	return "(" + whole + ")(" + mark + fractionShape(scale) + ")?|" + mark + "[0-9]" + fractionShape(max(scale-1, 0))
}
