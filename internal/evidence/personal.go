package evidence

import (
	"bytes"
	"slices"

	"terraform-provider-inferred/internal/startup"
)

// In each chunk of a file, a field's first 4 values are checked for personal data, if they are among its first 64 cells.
const (
	glanceBudget = 64
	costOfValue  = glanceBudget / 4
)

type personalKind int

const (
	emailAddress personalKind = iota
	phoneNumber
	cardNumber
	bankAccount
	notPersonal
)

var personalNames = [notPersonal]string{"e-mail addresses", "phone numbers", "card numbers", "IBANs"}

// Glances counts the first values of a field, and how many of them looked like each kind of personal data.
type Glances struct {
	spent, values int32
	like          [notPersonal]int32
}

// Wanted reports whether another value should be taken.
func (g *Glances) Wanted() bool { return g.spent < glanceBudget }

// Take checks a value if one is wanted, and keeps nothing of it. It is small enough to be inlined.
func (g *Glances) Take(text []byte) {
	if g.Wanted() {
		g.check(text)
	}
}

func (g *Glances) check(text []byte) {
	if len(text) == 0 || keyword(text) == NullToken {
		g.spent++
		return
	}
	g.spent += costOfValue
	g.values++
	if kind := personalKindOf(text); kind != notPersonal {
		g.like[kind]++
	}
}

func (g *Glances) merge(other Glances) {
	g.values += other.values
	for kind, count := range other.like {
		g.like[kind] += count
	}
}

// LooksPersonal names the kind of personal data that most of the first values look like,
// here or in a nested field. It is empty if there is none, and for a nil node.
func (n *Node) LooksPersonal() string {
	if n == nil {
		return ""
	}
	for kind, count := range n.Glances.like {
		if 2*count > n.Glances.values {
			return personalNames[kind]
		}
	}
	for _, field := range n.Fields {
		if kind := field.LooksPersonal(); kind != "" {
			return kind
		}
	}
	return n.Element.LooksPersonal()
}

// A phone number has a country code, or is grouped as in North America or after a leading zero. Bare digits could be anything.
var phoneSyntax = startup.Regexp(`^(\+[1-9][0-9 ()/-]+|\+[1-9]\d{0,2}(\.\d+){2,}|\(\d{2,5}\) ?\d[0-9 -]+|\d{3}[-. ]\d{3}[-. ]\d{4}|0\d{1,4}( \d{2,8}){1,4})$`)

// personalKindOf tries the cheapest tests first, since most values are none of these.
func personalKindOf(text []byte) personalKind {
	const shortest, longest = 6, 254
	switch {
	case len(text) < shortest || len(text) > longest:
		return notPersonal
	case isEmailAddress(text):
		return emailAddress
	case isLetter(text[0]):
		if isIBAN(text) {
			return bankAccount
		}
	case isCardNumber(text):
		return cardNumber
	case isPhoneNumber(text):
		return phoneNumber
	}
	return notPersonal
}

func isEmailAddress(text []byte) bool {
	at := bytes.IndexByte(text, '@')
	if at < 1 || slices.ContainsFunc(text, func(c byte) bool { return c == ' ' || c == '/' || c == ':' }) {
		return false
	}
	dot := bytes.LastIndexByte(text, '.')
	return dot > at+1 && dot < len(text)-2 && isLetter(text[len(text)-1])
}

func isPhoneNumber(text []byte) bool {
	const fewestDigits, mostDigits, longest = 9, 15, 24
	if len(text) <= fewestDigits || len(text) > longest {
		return false
	}
	hasPrefix := text[0] == '+' || text[0] == '(' || text[0] == '0'
	if !hasPrefix && len(text) != len("415-555-0100") {
		return false
	}
	digits := countDigits(text)
	return digits >= fewestDigits && digits <= mostDigits && digits < len(text) && phoneSyntax().Match(text)
}

// isCardNumber checks the length, the first digit of the major networks, and the Luhn sum.
func isCardNumber(text []byte) bool {
	const fewestDigits, mostDigits = 14, 19
	if len(text) < fewestDigits || text[0] < '2' || text[0] > '6' {
		return false
	}
	sum, digits := 0, 0
	for _, c := range slices.Backward(text) {
		if c == ' ' || c == '-' {
			continue
		}
		if !isDigit(c) {
			return false
		}
		weighed := int(c-'0') << (digits % 2)
		sum += weighed/10 + weighed%10
		digits++
	}
	// A timestamp such as 20240131093000 would pass one time in ten.
	isTimestamp := bytes.HasPrefix(text, []byte("20"))
	return digits >= fewestDigits && digits <= mostDigits && sum%10 == 0 && !isTimestamp
}

// isIBAN checks the remainder by 97, with the first four characters moved to the end and letters counted from 10.
func isIBAN(text []byte) bool {
	const shortest, head = 15, 4
	if len(text) < shortest || !isLetter(text[1]) || skipDigits(text, 2) < head {
		return false
	}
	remainder := 0
	for i := range text {
		switch c := text[(i+head)%len(text)]; {
		case isDigit(c):
			remainder = (remainder*10 + int(c-'0')) % 97
		case 'A' <= c && c <= 'Z':
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		case c != ' ':
			return false
		}
	}
	return remainder == 1
}
