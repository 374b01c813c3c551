package json

import (
	"errors"

	"terraform-provider-inferred/internal/evidence"
)

// object reads the object at i into p.
//
// Records mostly repeat their keys in one order and one spelling. So the field that followed
// last time is tried first, by comparing all that lies between the comma and the value.
func (s *scanner) object(p *path, i int) int {
	if s.depth++; s.depth > evidence.MaxDepth {
		return s.tooDeep()
	}
	p.node.Observe(evidence.Object, s.line)
	if p.isMap {
		return s.entries(p, i+1, true)
	}
	p.objects++
	for guess, first := &p.first, true; ; first = false {
		i++ // past the brace or comma
		field := *guess
		if field != nil && field.lead.startsAt(s.data, i) && field.lead.endsAt(s.data, i) {
			i += field.lead.length
			s.line += field.lead.lines
		} else {
			if field, i = s.field(p, i, first); field == nil {
				return i
			}
			*guess = field
		}
		if field.seenIn == p.objects && s.repeated(field) == failed {
			return failed
		}
		field.seenIn = p.objects
		if i = s.value(field, i); byteAt(s.data, i) != ',' {
			if i = s.space(i); byteAt(s.data, i) != ',' {
				return s.close(i, '}')
			}
		}
		guess = &field.next
	}
}

// field reads any key, from just after a brace or comma up to the value. Where there is no
// field to return, it finishes the object.
func (s *scanner) field(p *path, start int, first bool) (field *path, i int) {
	line := s.line
	if i = s.space(start); first && byteAt(s.data, i) == '}' {
		return nil, s.close(i, '}')
	}
	name, end := s.key(i)
	if p == s.root && s.isLongName(name, i) {
		return nil, s.fail(s.text.LongName(s.line).Advise("shorten it"))
	}
	if end == failed {
		return nil, failed
	}
	if field = p.fields.lookup(name); field == nil {
		switch {
		case p == s.root && len(p.node.Fields) == evidence.MaxColumns:
			p.node.Field(evidence.Key{Name: string(name)}).Mark(evidence.Null, s.line) // for Commit to report
			return nil, s.fail(s.tooManyColumns(s.line))
		case p != s.root && (len(name) > evidence.MaxNameBytes || s.overflows(p)):
			s.collapse(p)
			return nil, s.entries(p, i, false)
		}
		field = s.addField(p, name)
	}
	if field.lead.length > 0 && field.lead.startsAt(s.data, start) && field.lead.endsAt(s.data, start) {
		s.line = line + field.lead.lines
		return field, start + field.lead.length
	}
	if end = s.colon(end); end == failed {
		return nil, failed
	}
	field.lead.set(s.data[start:end], s.line-line)
	return field, end
}

// isLongName reports whether the key at i is past the limit, even if its end is not in sight.
func (s *scanner) isLongName(name []byte, i int) bool {
	const longestEscape = len(`\u0041`)
	return len(name) > evidence.MaxNameBytes || errors.Is(s.err, errCut) && len(s.data)-i > longestEscape*evidence.MaxNameBytes
}

// repeated handles a field that an object has twice.
func (s *scanner) repeated(field *path) int {
	if !s.opts.AllowDuplicateKeys {
		return s.duplicate(field)
	}
	field.node.Count-- // one value loads, so the record must not make up for another that lacks the field
	return 0
}

// entries reads the rest of an object whose keys are data.
func (s *scanner) entries(p *path, i int, first bool) int {
	p.node.Mark(evidence.Map, s.line)
	if first {
		p.keys.clear()
		if i = s.space(i); byteAt(s.data, i) == '}' {
			return s.close(i, '}')
		}
	}
	for element := s.elements(p); ; i = s.space(i + 1) {
		name, end := s.key(i)
		if end == failed {
			return failed
		}
		repeated := !s.opts.AllowDuplicateKeys && !p.keys.add(name)
		if end = s.colon(end); end == failed {
			return failed
		}
		if repeated {
			return s.duplicate(element)
		}
		if i = s.space(s.value(element, end)); byteAt(s.data, i) != ',' {
			return s.close(i, '}')
		}
	}
}

func (s *scanner) key(i int) (name []byte, end int) {
	if byteAt(s.data, i) != '"' {
		return nil, s.unexpected(i, "a key in double quotes")
	}
	return s.string(i)
}

// colon reads from the end of a key to the first byte of its value.
func (s *scanner) colon(i int) int {
	if i = s.space(i); byteAt(s.data, i) != ':' {
		return s.unexpected(i, "a colon")
	}
	if i = s.space(i + 1); i == len(s.data) {
		return s.fail(errCut)
	}
	return i
}
