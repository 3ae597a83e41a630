// Package draft starts a sheet of cases from a folder of studies. It writes the
// names of folders and files, and no text from a scan's header.
package draft

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/lazy"
)

// A Result says what was drafted.
type Result struct {
	Cases, Masks int
	Unreadable   int // files; each has a warning
	Warnings     []string
}

func (r *Result) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// A visit is one study. Paths are absolute, with forward slashes.
type visit struct {
	files []string // the first of each scan that might be shown
	masks []string

	scan     string
	selector string // which of several studies under scan
	name     string // a path that sets it apart

	patient string    // a hash, from DICOM
	date    time.Time // from DICOM; it is never written
}

// Sheet writes a new CSV or TSV file with a row for each study under folder.
func Sheet(ctx context.Context, folder, out string) (*Result, error) {
	return draft(ctx, folder, out, (*survey).table)
}

// A layout makes the rows of a sheet that will lie in dir.
type layout func(s *survey, ctx context.Context, dir string) ([][]string, error)

func draft(ctx context.Context, folder, out string, table layout) (*Result, error) {
	result := new(Result)
	return result, sheet.Create(out, func() ([][]string, error) {
		root, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		s := &survey{Result: result, root: filepath.ToSlash(root)}
		if err := s.run(ctx); err != nil {
			return nil, err
		}
		return table(s, ctx, filepath.Dir(out))
	})
}

var bidsSubject = lazy.Regexp(`(?:^|[/_])(sub-[[:alnum:]]+)`)

func (s *survey) table(ctx context.Context, dir string) ([][]string, error) {
	rows := [][]string{{"id", "patient", "scan", "study", "mask", "labels", "history", "findings", "diagnosis"}}
	for i, id := range ids(s.visits) {
		v := s.visits[i]
		scan, err := relative(dir, v.scan)
		if err != nil {
			return nil, err
		}
		mask, labels, patient := s.chooseMask(id, v), "", ""
		if mask != "" {
			s.Masks++
			labels = draftLabels(ctx, mask)
			mask, err = relative(dir, mask)
			if err != nil {
				return nil, err
			}
		}
		found := bidsSubject().FindStringSubmatch(strings.TrimPrefix(v.files[0], s.root))
		if found != nil {
			patient = found[1]
		}
		rows = append(rows, []string{id, patient, scan, v.selector, mask, labels, "", "", ""})
	}
	s.Cases = len(s.visits)
	s.askForLabels(rows, 5)
	for _, column := range []int{5, 3, 1} { // labels, study and patient
		dropIfEmpty(rows, column)
	}
	return rows, nil
}

func (s *survey) askForLabels(rows [][]string, column int) {
	if anyFilled(rows, column) {
		s.warnf("some masks have several labels; in the column \"labels\", replace each ? with a name such as oedema or enhancing")
	}
}

func anyFilled(rows [][]string, column int) bool {
	return slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" })
}

func dropIfEmpty(rows [][]string, column int) {
	if anyFilled(rows, column) {
		return
	}
	for i, row := range rows {
		rows[i] = slices.Delete(row, column, column+1)
	}
}

// ids gives each visit the shortest end of its name that no other has. A BIDS
// session keeps its subject.
func ids(visits []*visit) []string {
	tail := func(name string, n int) string {
		parts := strings.Split(strings.Trim(name, "/"), "/")
		if strings.HasPrefix(parts[len(parts)-1], "ses-") {
			n++
		}
		return cmp.Or(sheet.Clean(strings.Join(parts[max(0, len(parts)-n):], "_")), "case")
	}
	const longest = 4
	var uses [longest + 1]map[string]int
	for n := range uses {
		uses[n] = map[string]int{}
		for _, v := range visits {
			uses[n][tail(v.name, n)]++
		}
	}
	names, taken := make([]string, len(visits)), map[string]bool{}
	for i, v := range visits {
		n := 1
		for n < longest && uses[n][tail(v.name, n)] > uses[longest][tail(v.name, longest)] {
			n++
		}
		names[i] = tail(v.name, n)
		for copies := 2; taken[names[i]]; copies++ {
			names[i] = fmt.Sprintf("%s-%d", tail(v.name, n), copies)
		}
		taken[names[i]] = true
	}
	return names
}

// plainStart matches a path that neither a spreadsheet nor the reader takes for something else.
var plainStart = lazy.Regexp(`^(\.\./|\.$|\pL)`)

// relative spells a path as a sheet in dir must.
func relative(dir, target string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	name, err := filepath.Rel(dir, filepath.FromSlash(target))
	if err == nil && !filepath.IsLocal(name) { // ".." leads out of where a link points
		dir, err = filepath.EvalSymlinks(dir)
		if err != nil {
			return "", err
		}
		name, err = filepath.Rel(dir, filepath.FromSlash(target))
	}
	if err != nil {
		return target, nil //nolint:nilerr // it is on another drive, so the path stays absolute
	}
	name = filepath.ToSlash(name)
	if !plainStart().MatchString(name) || sheet.IsMissing(name) || strings.EqualFold(name, "none") {
		name = "./" + name
	}
	if strings.TrimSpace(name) != name {
		name += "/"
	}
	return name, nil
}

var scanEnding = lazy.Regexp(`(?i)\.(nii|hdr|img|zip|dcm|png|jpe?g|tiff?)(\.gz)?$`)

func stem(file string) string { return scanEnding().ReplaceAllString(file, "") }

// within reports whether file is dir or lies under it.
func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

func commonFolder(files []string) string {
	dir := path.Dir(files[0])
	for _, file := range files {
		for !within(file, dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}
