package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/study"
)

// setEntries takes a field that maps names to values, whole or one entry of it.
func (w *row) setEntries(c column, value any) (err error) {
	found := []entry{{c.key, value}}
	if c.key == "" && c.field == "options" {
		found, err = optionEntries(value)
	} else if c.key == "" {
		found, err = entries(value)
	}
	for i := 0; i < len(found) && err == nil; i++ {
		err = w.setEntry(c.field, found[i])
	}
	return err
}

func (w *row) setEntry(field string, e entry) error {
	if field == "tags" {
		if e.name == "" {
			for _, word := range split(sheet.Text(e.value), ",") {
				w.tag(word, true)
			}
		}
		w.tag(e.name, e.value)
		return nil
	}
	text, err := single(e.value)
	if err != nil || text == "" {
		return err
	}
	switch field {
	case "options":
		return w.setOption(e.name, text)
	case "lesion":
		return w.setLesion(e.name, text)
	case "labels":
		number, err := strconv.Atoi(sheet.Plain(e.name, false))
		if err != nil {
			return message.Errorf("%.40q is not a value of the mask; write labels as 1=necrosis; 2=oedema", cmp.Or(e.name, text))
		}
		return putEntry(&w.Labels, strconv.Itoa(number), text)
	}
	if e.name == "" {
		return message.Errorf(`say which scan is which sequence, as in scan2=FLAIR; 7=T1c, or name the column "tags.sequences" if it only lists them`)
	}
	sequence, err := study.ParseSequence(text)
	if err != nil {
		return err
	}
	return putEntry(&w.Sequences, e.name, sequence)
}

func putEntry[T comparable](field *map[string]T, name string, value T) error {
	earlier, given := (*field)[name]
	if given && earlier != value {
		return message.Errorf("%.40q is given twice, with different values; keep one of them", name)
	}
	if *field == nil {
		*field = map[string]T{}
	}
	(*field)[name] = value
	return nil
}

var sideWord = lazy.Regexp(`(?i)\b(left|right|l|r|bilateral(ly)?|both|midline|central|median)\b`)

func (w *row) setLesion(part, text string) error {
	if w.Lesion == nil {
		w.Lesion = new(Lesion)
	}
	switch sheet.Fold(part) {
	case "", "type":
		if part == "" && w.Lesion.Type != "" {
			return message.Errorf("say which part is which, as in type=infarct; side=left; region=pons")
		}
		return put(&w.Lesion.Type, text)
	case "region":
		return put(&w.Lesion.Region, text)
	case "side":
		if isEmpty("side", text) {
			return nil
		}
		if !sideWord().MatchString(text) {
			return message.Errorf("%.40q is not a side; write left, right, bilateral or midline", text)
		}
		return put(&w.Lesion.Side, strings.ToLower(text))
	}
	w.warn(w.Line, "lesion", fmt.Sprintf("%.40q is passed over; a lesion has a type, a side and a region", part))
	return nil
}

// setRecord takes the health record: text, a structure, or one entry.
func (w *row) setRecord(c column, value any) error {
	text, isText := value.(string)
	if isText && c.key != "" {
		value = sheet.Plain(text, w.record.DecimalComma)
	}
	object, isObject := value.(map[string]any)
	if c.key != "" {
		object = map[string]any{c.key: value}
	} else if !isObject {
		object = map[string]any{"": value}
	}
	for name, value := range object {
		if w.ehr == nil {
			w.ehr = map[string]any{}
		}
		name, value = sheet.Clean(name), canonical(value)
		earlier, given := w.ehr[name]
		if given && sheet.Text(earlier) != sheet.Text(value) {
			return message.Errorf("the same entry of the record is given twice, with different values; keep one of them")
		}
		if value != nil {
			w.ehr[name] = value
		}
	}
	return nil
}

var plainNumber = lazy.Regexp(`^-?(0|[1-9]\d*)(\.\d*[1-9])?$`)

// typed returns text as JSON would hold it, if that loses nothing.
func typed(text string) any {
	switch {
	case len(text) < 16 && plainNumber().MatchString(text):
		return json.Number(text)
	case text == "true", text == "false":
		return text == "true"
	}
	return text
}

// canonical takes out of a value what differs between ways of saving it.
func canonical(value any) any {
	switch value := value.(type) {
	case string:
		return typed(sheet.Clean(value))
	case json.Number:
		return json.Number(sheet.Text(value))
	case []any:
		for i, item := range value {
			value[i] = canonical(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = canonical(item)
		}
	}
	return value
}

func (w *row) closeRecord() error {
	if len(w.ehr) == 0 {
		return nil
	}
	var record any = w.ehr
	text, loose := w.ehr[""]
	if loose && len(w.ehr) == 1 {
		record = text
	} else if loose {
		return message.Errorf(`the record is given both as text and by entries; move the text to a column such as "ehr.notes"`)
	}
	var encoded bytes.Buffer
	err := jsonl.Write(&encoded, record)
	w.EHR = bytes.TrimSpace(encoded.Bytes())
	return err
}
