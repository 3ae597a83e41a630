package importer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/jsonl"
)

// A record is one row of a table or one JSON value, whatever file it came from.
// Its values are those that encoding/json makes, with numbers as json.Number.
// A string may hold binary data.
type record struct {
	value  any
	key    string // in a file that is one object, the member's name
	number int    // among the file's records, from 1
	place  string // for messages: "line 7"
	fault  error  // why the record could not be read
}

// get returns the value of a column, or nil. Dots lead into nested values.
func (r record) get(column string) any {
	value, _ := lookup(r.value, column)
	return value
}

// text returns the first of the columns that holds text.
func (r record) text(columns ...string) string {
	for _, column := range columns {
		if s := text(r.get(column)); s != "" {
			return s
		}
	}
	return ""
}

// need returns a skip unless the record has each of the columns.
func (r record) need(columns ...string) error {
	for _, column := range columns {
		if _, ok := lookup(r.value, column); !ok {
			return &skip{reason: "the record has no " + column}
		}
	}
	return nil
}

// lookup follows a path through objects and lists. In a list a number picks one
// item, and a name is looked up in every item.
func lookup(value any, path string) (any, bool) {
	head, rest, nested := strings.Cut(path, ".")
	switch v := structured(value).(type) {
	case map[string]any:
		if found, ok := v[path]; ok || !nested { // a column's own name may hold dots
			return found, ok
		}
		return lookup(v[head], rest)
	case []any:
		if n, err := strconv.Atoi(head); err == nil && n >= 0 && n < len(v) {
			if nested {
				return lookup(v[n], rest)
			}
			return v[n], true
		}
		var all []any
		for _, item := range v {
			if found, ok := lookup(item, path); ok {
				all = append(all, found)
			}
		}
		return all, all != nil
	}
	return nil, false
}

// structured reads a cell that holds JSON or a Python list. Any other value is
// returned as it is.
func structured(value any) any {
	s, _ := value.(string)
	if s = strings.TrimSpace(s); s == "" || s[0] != '[' && s[0] != '{' {
		return value
	}
	if parsed, err := parseJSON([]byte(s)); err == nil {
		return parsed
	}
	if items, ok := pythonList(s); ok {
		return items
	}
	return value
}

// list returns the items of a list, or a single value as a list of one.
func list(value any) []any {
	switch v := structured(value).(type) {
	case nil:
		return nil
	case []any:
		return v
	default:
		return []any{v}
	}
}

// text returns a value as trimmed text. The items of a list are joined.
func text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return strings.TrimSpace(v)
	case []any:
		return strings.Join(texts(v), "; ")
	case json.Number, bool:
		return fmt.Sprint(v)
	}
	var s strings.Builder
	_ = jsonl.Write(&s, value) // every value of a record is one that JSON can hold
	return strings.TrimSpace(s.String())
}

// texts returns the items that are not empty.
func texts(items []any) []string {
	var all []string
	for _, item := range items {
		if s := text(item); s != "" {
			all = append(all, s)
		}
	}
	return all
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n")
}

// pythonList reads a list of strings as Python prints it, or as NumPy does,
// without the commas.
func pythonList(s string) ([]any, bool) {
	s, ok := strings.CutPrefix(s, "[")
	items := []any{}
	for ok {
		s = strings.TrimLeft(s, ", \t\r\n")
		if s == "]" {
			return items, true
		}
		var item string
		item, s, ok = pythonString(s)
		items = append(items, item)
	}
	return nil, false
}

// pythonString reads the quoted string at the start of s.
func pythonString(s string) (item, rest string, ok bool) {
	if s == "" || s[0] != '\'' && s[0] != '"' {
		return "", "", false
	}
	var out strings.Builder
	stops, quote := s[:1]+`\`, s[0]
	for s = s[1:]; ; {
		at := strings.IndexAny(s, stops)
		if at < 0 {
			return "", "", false
		}
		out.WriteString(s[:at])
		if s[at] == quote {
			return out.String(), s[at+1:], true
		}
		r, _, tail, err := strconv.UnquoteChar(s[at:], quote)
		if err != nil { // Python keeps the backslash of an escape that it does not know
			r, tail = '\\', s[at+1:]
		}
		out.WriteRune(r)
		s = tail
	}
}
