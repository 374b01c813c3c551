//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// writer builds one record at a time from a seeded source.
type writer struct {
	bytes.Buffer
	*rand.Rand
	row int
}

func (w *writer) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

var (
	english = strings.Fields("order late parcel great small blue the a of with never again quickly arrived broken fine thanks Monday price table")
	latin   = append(strings.Fields("café naïve über"), english...)
	foreign = strings.Fields("注文 配送が遅い ありがとう заказ доставка спасибо παραγγελία größe livré 주문 😀 طلب")
	cities  = []string{"Lisbon", "Oslo", "New York", "Nairobi", "Osaka", "Lima", "San Francisco"}
	states  = []string{"new", "paid", "shipped", "returned"}
)

func (w *writer) pick(from []string) string { return from[w.IntN(len(from))] }

// words returns between n and 2n words.
func (w *writer) words(from []string, n int) string {
	words := make([]string, n+w.IntN(n+1))
	for i := range words {
		words[i] = w.pick(from)
	}
	return strings.Join(words, " ")
}

func (w *writer) moment(layout string) string {
	return time.Unix(1_700_000_000+w.Int64N(50_000_000), w.Int64N(1e9)).UTC().Format(layout)
}

func (w *writer) money() string { return strconv.FormatFloat(float64(w.IntN(100_000))/100, 'f', 2, 64) }

func order(w *writer) {
	w.printf(`{"id":%d,"created_at":%q,"status":%q,"paid":%t,"total":%s,`, w.row, w.moment(time.RFC3339), w.pick(states), w.IntN(2) == 0, w.money())
	w.printf(`"customer":{"id":%d,"name":%q,"email":"user%d@example.com","address":{"city":%q,"zip":"%05d","lat":%.5f,"lon":%.5f}},"items":[`,
		w.IntN(1e6), w.words(english, 2), w.IntN(1e6), w.pick(cities), w.IntN(1e5), w.Float64()*180-90, w.Float64()*360-180)
	for left := w.IntN(4); left >= 0; left-- {
		w.printf(`{"sku":"SKU-%d","quantity":%d,"price":%s}%s`, w.IntN(1e5), 1+w.IntN(12), w.money(), ","[:min(left, 1)])
	}
	note := "null"
	if w.IntN(3) == 0 {
		note = strconv.Quote(w.words(english, 5))
	}
	w.printf(`],"tags":[%q,%q],"note":%s}`, w.pick(english), w.pick(english), note)
}

func prettyOrder(w *writer) {
	order(w)
	compact := bytes.Clone(w.Bytes())
	w.Reset()
	w.WriteString("  ")
	if err := json.Indent(&w.Buffer, compact, "  ", "  "); err != nil {
		panic(err)
	}
}

func event(w *writer) {
	w.printf(`{"event_id": "%08x-%04x-%04x-%04x-%012x", "user_id": %d, "at": %q, "day": %q, "ip": "10.%d.%d.%d", "url": "https://example.com/%s/%d", "ms": %d, "ok": %t}`,
		w.Uint32(), w.IntN(1<<16), w.IntN(1<<16), w.IntN(1<<16), w.Int64N(1<<48), w.IntN(1e7), w.moment("2006-01-02T15:04:05.000Z"),
		w.moment(time.DateOnly), w.IntN(256), w.IntN(256), w.IntN(256), w.pick(english), w.IntN(1e4), w.IntN(3000), w.IntN(9) > 0)
}

const wide = 1000

// cell returns a value of the kind that a column always has.
func (w *writer) cell(column int, quote string) string {
	switch column % 3 {
	case 0:
		return strconv.Itoa(w.IntN(100_000))
	case 1:
		return w.money()
	default:
		return quote + w.pick(english) + quote
	}
}

// members writes an object with the fields of the given numbers.
func (w *writer) members(fields []int) {
	separator := "{"
	for _, field := range fields {
		w.WriteString(separator + `"field_` + strconv.Itoa(field) + `":` + w.cell(field, `"`))
		separator = ","
	}
	w.WriteByte('}')
}

func wideRecord(w *writer) {
	fields := make([]int, wide)
	for i := range fields {
		fields[i] = i
	}
	w.members(fields)
}

func sparseRecord(w *writer) { w.members(w.Perm(80)[:10+w.IntN(20)]) }

func unicodeRecord(w *writer) {
	w.printf(`{"id":%d,"名前":"%s","город":"%s","text":"%s"}`, w.row, w.words(foreign, 1), w.pick(foreign), w.words(foreign, 15))
}

func article(w *writer) {
	w.printf(`{"id":%d,"title":%q,"body":"`, w.row, w.words(english, 4))
	for range 2 + w.IntN(10) {
		w.printf(`%s \"%s\" caf\u00e9.\n`, w.words(english, 40), w.pick(english))
	}
	w.WriteString(`"}`)
}

func embedding(w *writer) {
	w.printf(`{"id":%d,"vector":[%v`, w.row, w.NormFloat64())
	for range 127 {
		w.printf(",%v", w.NormFloat64())
	}
	w.WriteString("]}")
}

const tripHeader = "id,started_at,day,passengers,distance,fare,tip,latitude,longitude,zone\n"

func trip(w *writer) {
	w.printf("%d,%s,%s,%d,%.1f,%s,%s,%.6f,%.6f,%d", w.row, w.moment(time.DateTime), w.moment(time.DateOnly), 1+w.IntN(6),
		w.Float64()*30, w.money(), w.money(), 40+w.Float64(), -73-w.Float64(), w.IntN(300))
}

func request(w *writer) {
	w.printf("%08x-%04x-%04x-%04x-%012x,%016x%016x,10.%d.%d.%d,%s", w.Uint32(), w.IntN(1<<16), w.IntN(1<<16), w.IntN(1<<16), w.Int64N(1<<48),
		w.Uint64(), w.Uint64(), w.IntN(256), w.IntN(256), w.IntN(256), w.moment("1/2/2006 15:04"))
}

func measurement(w *writer) {
	w.printf("%d,%v,%v,%v", w.row, w.NormFloat64(), 100*w.Float64(), w.ExpFloat64())
}

func review(w *writer) {
	w.printf("%d,\"%s\",\"%s\",\"%s, \"\"%s\"\"\n%s\",%s", w.row, w.words(latin, 1), w.words(english, 3),
		w.words(english, 10), w.pick(english), w.words(latin, 10), w.moment(time.DateOnly))
}

var (
	firstNames = strings.Fields("James Mary Robert Patricia Al Jennifer Priya Wei Ahmed Olga Julia Tom")
	lastNames  = strings.Fields("Smith Johnson Garcia Martinez O'Brien Ng Patel Anderson Lee Rodriguez")
	streets    = []string{"Main St", "Oak Ave", "Washington Blvd.", "Sunset Road", "5th Ave", "Park Lane, Apt 4"}
)

const contactHeader = `"Id","IsDeleted","FirstName","LastName","Email","Phone","Street","City","Zip","Revenue","CreatedDate","Description"` + "\r\n"

// contact is a row as a CRM exports it, with CRLF. Short cells make it far more work for a byte than a review is.
func contact(w *writer) {
	first, last := w.pick(firstNames), w.pick(lastNames)
	w.printf(`"0035g%013X","%t","%s","%s","%s@example.com","%s",`, w.Int64N(1<<52), w.IntN(10) == 0, first, last, strings.ToLower(first), w.optional(w.phone()))
	w.printf(`"%d %s","%s","%05d","%s",`, 1+w.IntN(9999), w.pick(streets), w.pick(cities), w.IntN(1e5), w.optional(w.money()))
	w.printf("%q,%q\r", w.moment("2006-01-02T15:04:05.000Z"), w.optional(w.words(english, 5)))
}

// optional leaves one text in three out.
func (w *writer) optional(text string) string { return w.pick([]string{text, text, ""}) }

func (w *writer) phone() string {
	return fmt.Sprintf("(%d) %03d-%04d", 200+w.IntN(800), w.IntN(1000), w.IntN(10_000))
}

func payment(w *writer) {
	w.printf("%d,%s,%s,%.1f%%,+1 %s", w.row, w.dollars("%s"), w.dollars(w.pick([]string{"%s", "%s", "(%s)"})), 100*w.Float64(), w.phone())
}

// dollars returns an amount in a frame, with quotes if it has thousands.
func (w *writer) dollars(frame string) string {
	if w.IntN(3) > 0 {
		return fmt.Sprintf(frame, "$"+w.money())
	}
	return strconv.Quote(fmt.Sprintf(frame, fmt.Sprintf("$%d,%03d.%02d", 1+w.IntN(99), w.IntN(1000), w.IntN(100))))
}

func wideHeader() string {
	names := make([]string, wide)
	for i := range names {
		names[i] = "field_" + strconv.Itoa(i)
	}
	return strings.Join(names, ",") + "\n"
}

func wideRow(w *writer) {
	for column := range wide {
		w.WriteString(","[:min(column, 1)] + w.cell(column, ""))
	}
}
