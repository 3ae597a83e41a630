package sheet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/limits"
)

// validJSON returns text as valid JSON in UTF-8, fixed if it has to be.
func validJSON(text []byte) ([]byte, error) {
	text, err := toUTF8(text)
	if err != nil || json.Valid(text) {
		return text, err
	}
	text = looseToken().ReplaceAllFunc(text, fixToken)
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		if strings.Contains(err.Error(), "escape") {
			return nil, fmt.Errorf(`this is not valid JSON: %w; write a path with / or with \\`, err)
		}
		return nil, fmt.Errorf("this is not valid JSON: %w", err)
	}
	return text, nil
}

// looseToken matches strings, so as to step over them, and what people and
// Python write in place of JSON: pandas saves a list in a cell as ['a', 'b'].
var looseToken = lazy.Regexp(quoted + `|,\s*[\]}]|\b(?:None|NaN|nan|True|False)\b|-?Infinity`)

func fixToken(token []byte) []byte {
	switch token[0] {
	case '"':
		return bytes.ReplaceAll(token, []byte("\t"), []byte(`\t`))
	case ',':
		return token[1:]
	case 'T', 'F':
		return bytes.ToLower(token)
	case '\'':
		var text []rune
		for rest := string(token[1 : len(token)-1]); rest != ""; {
			r, _, tail, err := strconv.UnquoteChar(rest, '\'')
			if err != nil { // Python keeps the backslash of an escape that it does not know
				r, tail = '\\', rest[1:]
			}
			text, rest = append(text, r), tail
		}
		encoded, _ := json.Marshal(string(text)) // a string always encodes
		return encoded
	}
	return []byte("null")
}

// members splits a valid object into its fields, and decodes only their names.
func members(object []byte) []Field {
	fields := make([]Field, 0, 12)
	depth, name, start := 0, "", 1
	for i := 0; i < len(object); i++ {
		b := object[i]
		switch b {
		case '"':
			for i++; object[i] != '"'; i++ {
				if object[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 1 && (b == ':' || b == ',') || depth == 0 {
			token := bytes.TrimSpace(object[start:i])
			if b == ':' {
				name, _ = decode(token).(string)
			} else if len(token) > 0 {
				fields = append(fields, Field{Name: name, JSON: token})
			}
			start = i + 1
		}
	}
	return fields
}

// decode takes valid JSON.
func decode(text []byte) (value any) {
	first := text[0]
	switch {
	case first == '"' && bytes.IndexByte(text, '\\') < 0:
		return string(text[1 : len(text)-1])
	case first == '-' || '0' <= first && first <= '9':
		return json.Number(text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it is valid
	return value
}

var structured = lazy.Regexp(`^(\{\s*(["'}]|\d+\s*:)|\[\s*(["'{\[\]]|-?[\d.]+\s*(,|\]$)))`)

var numericKey = lazy.Regexp(`([{,]\s*)(\d+)(\s*:\s*['"])`)

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

// NumPy prints a list of strings without commas.
var (
	quotedText = lazy.Regexp(quoted)
	numPyList  = lazy.Regexp(`^\[(?:\s*(?:` + quoted + `))+\s*\]$`)
)

// Structure returns the list or object that text spells, as JSON or as Python
// prints it. Any other value comes back as it is. Text that only starts as a
// list or object comes back with an error.
func Structure(value any) (any, error) {
	text, _ := value.(string)
	text = strings.TrimFunc(text, isSpace)
	if text == "" || text[0] != '[' && text[0] != '{' || !structured().MatchString(text) {
		return value, nil
	}
	valid, err := validJSON([]byte(text))
	if err != nil && text[0] == '{' { // Python's keys can be numbers
		valid, err = validJSON(numericKey().ReplaceAll([]byte(text), []byte(`$1"$2"$3`)))
	}
	if err != nil && numPyList().MatchString(text) {
		valid, err = validJSON([]byte("[" + strings.Join(quotedText().FindAllString(text, -1), ",") + "]"))
	}
	if err != nil {
		return value, err
	}
	inner := decode(valid)
	if err := limits.Nesting.Check(depthOf(inner)); err != nil {
		return value, err
	}
	return inner, nil
}

func depthOf(value any) (depth int64) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			depth = max(depth, depthOf(item))
		}
	case map[string]any:
		for _, item := range value {
			depth = max(depth, depthOf(item))
		}
	default:
		return 0
	}
	return depth + 1
}
