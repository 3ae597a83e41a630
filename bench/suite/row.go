package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/protocol/names"
	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/output/message"
)

// A row is one record on its way to being a case. With faults, the case holds
// the fields that could be read.
type row struct {
	*Case
	faults, warnings []*Problem
	cause            error // of the first fault

	reader    *reader
	record    *sheet.Record
	ehr       map[string]any
	turns     map[int]*Turn  // by their numbers in the sheet
	visits    map[int]Visit  // likewise
	disclosed map[int]string // the visit that each turn names
	answers   []any          // an answer that is a list, whose meaning depends on the task
}

func (w *row) fault(column string, err error) {
	if err != nil {
		w.cause = cmp.Or(w.cause, err)
		w.faults = append(w.faults, &Problem{File: w.reader.file, Line: w.Line, Column: column, Cause: err.Error()})
	}
}

func (w *row) warn(line int, column, cause string) {
	key := column + cause
	if cause != "" && !w.reader.warned[key] {
		w.reader.warned[key] = true
		w.warnings = append(w.warnings, &Problem{File: w.reader.file, Line: line, Column: column, Cause: cause, Warning: true})
	}
}

// decode fills the case. An error is about the whole file.
func (w *row) decode() error {
	record, h := w.record, w.reader.header
	if !h.fits(record) {
		h = parseHeader(record)
		w.reader.header = h
		line := record.Line
		if record.Header > 0 {
			line = record.Header
		}
		for _, c := range h {
			w.warn(line, c.name, h.doubt(c))
		}
	}
	if !h.has("id") {
		err := &sheet.NoColumnError{Name: "id", Record: record}
		if record.Header > 0 {
			return err
		}
		w.ID = sheet.Clean(record.Key)
		if w.ID == "" {
			w.fault("id", err)
		}
	}
	for i, c := range h {
		err := sheet.Fault(strings.TrimSpace(record.Fields[i].Text))
		if err == nil {
			err = w.set(c, record.Fields[i])
		} else if c.field == "tags" {
			w.warn(w.Line, c.name, err.Error())
			continue
		}
		w.fault(c.name, err)
	}
	for _, number := range slices.Sorted(maps.Keys(w.turns)) {
		w.Turns = append(w.Turns, *w.turns[number])
	}
	w.fault("answer", w.closeAnswer())
	w.closeVisits()
	w.closeParcellation()
	w.fault("ehr", w.closeRecord())
	w.validate()
	return nil
}

// set takes the value of one column.
func (w *row) set(c column, field sheet.Field) error {
	value := field.Value()
	if c.field == "id" {
		id, err := sheet.ID(value)
		if err != nil {
			return err
		}
		return put(&w.ID, id)
	}
	if isEmpty(c.field, value) {
		return nil
	}
	target := w.prose(c.field)
	if target != nil {
		return put(target, lines(value))
	}
	if c.field == "tags" && c.key != "" {
		_, own := value.(json.Number)
		if !own || c.name != "format" {
			w.tag(c.key, value)
		}
		return nil
	}
	value, err := sheet.Structure(value)
	// A structure that is broken is an error, but a note may well start with a bracket.
	if err != nil && !slices.Contains([]string{"tests", "diagnosis", "answer"}, c.field) && (c.key == "" || c.part != "") {
		return err
	}
	switch c.field {
	case "tests":
		return put(&w.Tests, lines(value))
	case "images":
		return appendPaths(&w.Images, value)
	case "structures":
		w.Structures, err = list(value)
		return err
	case "image_labels":
		w.ImageLabels, err = list(value)
		return err
	case "accept":
		return w.accept(c, value)
	case "turns":
		return w.setTurns(c, value)
	case "visits":
		return w.setVisits(c, value)
	case "views":
		return w.setViews(c, value)
	case "bodypart":
		return w.setBodyPart(c, value)
	case "ehr":
		return w.setRecord(c, value)
	case "options", "labels", "sequences", "lesion", "tags":
		return w.setEntries(c, value)
	case "answer":
		answers, isList := value.([]any)
		if isList && w.answers == nil {
			w.answers = answers
			return nil
		}
	}
	text, err := single(value)
	if err != nil {
		return err
	}
	return w.setText(c.field, text)
}

// closeAnswer reads an answer that is a list: of boxes, or else of one text.
func (w *row) closeAnswer() error {
	if w.answers == nil {
		return nil
	}
	if w.Task == TaskBoxes {
		return put(&w.Answer, sheet.Text(w.answers))
	}
	text, err := single(w.answers)
	return errors.Join(err, put(&w.Answer, text))
}

// prose returns a field that is free text, or nil.
func (w *row) prose(field string) *string {
	switch field {
	case "history":
		return &w.History
	case "findings":
		return &w.Findings
	case "question":
		return &w.Question
	case "rationale":
		return &w.Rationale
	}
	return nil
}

func (w *row) setText(field, text string) (err error) {
	switch field {
	case "patient":
		return put(&w.Patient, text)
	case "scan":
		return put(&w.Scan, cleanPath(text))
	case "mask":
		return put(&w.Mask, cleanPath(text))
	case "parcellation":
		return put(&w.Parcellation, cleanPath(text))
	case "attention":
		return put(&w.Attention, cleanPath(text))
	case "study":
		return put(&w.Study, sheet.Plain(text, false))
	case "diagnosis":
		return put(&w.Diagnosis, text)
	case "answer":
		return put(&w.Answer, text)
	case "task":
		text, err = oneOf("task", text, tasks, taskAliases)
		return errors.Join(err, put(&w.Task, Task(text)))
	case "protocol":
		text, err = oneOf("protocol", text, names.All, nil)
		return errors.Join(err, put(&w.Protocol, text))
	}
	level, err := sheet.Number(strings.TrimPrefix(strings.ToLower(text), "level"), w.record.DecimalComma)
	if err != nil || !slices.Contains([]float64{0, 1, 2, 3}, level) {
		return message.Errorf(`%.40q is not a level; write 1, 2 or 3, or name the column "tags.level" if it means something else`, text)
	}
	return put(&w.Level, int(level))
}

// put sets a field that two columns might both give.
func put[T comparable](field *T, value T) error {
	var zero T
	if *field != zero && value != zero && *field != value {
		return message.Errorf("an earlier column gives another value for the same field; keep one of them")
	}
	if value != zero {
		*field = value
	}
	return nil
}

// tag never fails, since a column that scanbench does not read should stop no case.
func (w *row) tag(name string, value any) {
	name, text := tagName(name), sheet.Plain(value, w.record.DecimalComma)
	if name == "" || text == "" {
		return
	}
	if w.Tags == nil {
		w.Tags = map[string]string{}
	}
	earlier := w.Tags[name]
	if earlier != "" && earlier != text {
		text = earlier + "; " + text
	}
	w.Tags[name] = text
}

func (w *row) accept(c column, value any) error {
	names, err := list(value)
	text, _ := value.(string)
	if len(names) == 1 && c.key == "" && strings.Contains(text, ",") {
		w.warn(w.Line, c.name, "text with commas is read as one answer; put semicolons between several")
	}
	w.Accept = append(w.Accept, slices.DeleteFunc(names, sheet.IsMissing)...)
	return err
}
