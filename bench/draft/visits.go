package draft

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/scanbench/scanbench/bench/internal/when"
	"github.com/scanbench/scanbench/internal/lazy"
)

// SheetOfVisits is Sheet with a row for each patient, whose studies are the
// case's visits. Patients are told by BIDS subjects, by DICOM's patient, or by
// folders named as visits. It reads DICOM's dates, and writes only the time between them.
func SheetOfVisits(ctx context.Context, folder, out string) (*Result, error) {
	return draft(ctx, folder, out, (*survey).tableOfVisits)
}

var (
	// visitName matches the name of a folder or file that is one visit of a patient.
	visitName = lazy.Regexp(`(?i)^((ses|session|visit|time[-_ ]?point|tp|v|month|year|week|day)[-_ ]?\d+|ses-\w+|` +
		`(base[-_ ]?line|follow[-_ ]?up|(pre|post)([-_ ]?op)?)[-_ ]?\d*|(19|20)\d\d(-?\d\d-?\d\d)?)$`)
	firstVisit = lazy.Regexp(`(?i)^(ses-)?(base|bl\b|pre|screen)`)
)

// patientOf returns a key that is equal for one patient's visits, and the path to name the patient by.
func (s *survey) patientOf(v *visit) (key, name string) {
	subject := bidsSubject().FindStringSubmatch(strings.TrimPrefix(v.files[0], path.Dir(s.root)))
	switch {
	case subject != nil:
		return subject[1], subject[1]
	case visitName().MatchString(path.Base(v.name)):
		return path.Dir(v.name), path.Dir(v.name)
	case v.patient != "":
		return v.patient, ""
	}
	return v.name, v.name
}

// patients returns each patient as a visit that has only a name, and the patient's visits in order.
func (s *survey) patients() (patients []*visit, visits [][]*visit) {
	places := map[string]int{}
	for _, v := range s.visits {
		key, name := s.patientOf(v)
		at, known := places[key]
		if !known {
			at, places[key] = len(patients), len(patients)
			patients, visits = append(patients, &visit{name: name}), append(visits, nil)
		}
		visits[at] = append(visits[at], v)
	}
	for i, own := range visits {
		patients[i].name = cmp.Or(patients[i].name, s.sharedName(own))
		slices.SortStableFunc(own, func(a, b *visit) int { return stage(a) - stage(b) })
		if datesOf(own) != nil {
			slices.SortStableFunc(own, func(a, b *visit) int { return dateOf(a).Compare(dateOf(b)) })
		}
	}
	return patients, visits
}

// stage is 0 for a visit whose name says that it is the first, and otherwise 1.
func stage(v *visit) int {
	if firstVisit().MatchString(path.Base(v.name)) {
		return 0
	}
	return 1
}

// sharedName returns the folder that holds a patient's visits, or else the name of the first.
func (s *survey) sharedName(visits []*visit) string {
	var names []string
	for _, v := range visits {
		names = append(names, v.name)
	}
	folder := commonFolder(names)
	if len(visits) == 1 || within(s.root, folder) {
		return names[0]
	}
	return folder
}

// dateOf returns the date in a visit's headers or name, or the zero time.
func dateOf(v *visit) time.Time {
	named, _ := when.Date(strings.TrimPrefix(path.Base(v.name), "ses-"))
	return cmp.Or(v.date, named)
}

// datesOf returns nil unless every visit has a date, and they are not all one.
func datesOf(visits []*visit) (dates []time.Time) {
	for _, v := range visits {
		dates = append(dates, dateOf(v))
	}
	if slices.ContainsFunc(dates, time.Time.IsZero) || len(slices.Compact(slices.Clone(dates))) < 2 {
		return nil
	}
	return dates
}

func (s *survey) tableOfVisits(ctx context.Context, dir string) ([][]string, error) {
	patients, visits := s.patients()
	most := len(slices.MaxFunc(visits, func(a, b []*visit) int { return len(a) - len(b) }))
	header := []string{"id"}
	for n := 1; n <= most; n++ {
		for _, part := range []string{"scan", "study", "mask", "when"} {
			header = append(header, fmt.Sprintf("visit %d %s", n, part))
		}
	}
	header = append(header, "labels")
	rows, undated := [][]string{header}, 0
	for i, id := range ids(patients) {
		row, err := s.rowOfVisits(ctx, dir, id, visits[i], len(header))
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
		if len(visits[i]) > 1 && datesOf(visits[i]) == nil {
			undated++
		}
	}
	s.Cases = len(patients)
	if most == 1 {
		s.warnf("no two studies were found to be one patient's; name their folders as p1/visit-1 and p1/visit-2")
	}
	if undated > 0 {
		s.warnf(`the visits of %d of the cases have no dates, so they are in order of name; check that, and fill in each "when", as "baseline" and "2 years later"`, undated)
	}
	s.askForLabels(rows, len(header)-1)
	for column := len(header) - 1; column > 0; column-- {
		if !strings.HasSuffix(rows[0][column], "when") {
			dropIfEmpty(rows, column)
		}
	}
	rows[0] = append(rows[0], "history", "findings", "diagnosis")
	for i := 1; i < len(rows); i++ {
		rows[i] = append(rows[i], "", "", "")
	}
	return rows, nil
}

func (s *survey) rowOfVisits(ctx context.Context, dir, id string, visits []*visit, width int) ([]string, error) {
	row, whens := []string{id}, make([]string, len(visits))
	copy(whens, when.Since(datesOf(visits)))
	masked, labels := false, ""
	for i, v := range visits {
		scan, err := relative(dir, v.scan)
		if err != nil {
			return nil, err
		}
		mask := s.chooseMask(id, v)
		if mask != "" {
			masked, labels = true, cmp.Or(draftLabels(ctx, mask), labels)
			mask, err = relative(dir, mask)
			if err != nil {
				return nil, err
			}
		}
		row = append(row, scan, v.selector, mask, whens[i])
	}
	if masked {
		s.Masks++
	}
	row = append(row, make([]string, width-len(row)-1)...)
	return append(row, labels), nil
}
