package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

// A Collection is everything that lies under one path.
type Collection struct {
	Studies []*Study  // in a stable order, those with something to show first
	Skipped []Skipped // files that are part of no scan

	// Warnings are about the whole, such as an override that fits no scan.
	Warnings []string

	path string
	src  *source
}

// Skipped is a file that was passed over.
type Skipped struct {
	File    string `json:"file"`
	Reason  string `json:"reason"`
	Damaged bool   `json:"damaged,omitempty"` // it is or may be a scan, as opposed to a stray file
}

func (s Skipped) err() error { return fmt.Errorf("%s: %s", s.File, s.Reason) }

// Find reads the headers under a path and sorts its scans into studies. It is an
// error if there is no scan. With opts.Select, only that study is kept.
func Find(ctx context.Context, path string, opts *Options) (*Collection, error) {
	if opts == nil {
		opts = &Options{}
	}
	src, err := openSource(ctx, path)
	if err != nil {
		return nil, err
	}
	c := &Collection{path: path, src: src, Skipped: src.skipped}
	if err := c.fill(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close releases the archive, if the path was one.
func (c *Collection) Close() error { return c.src.Close() }

// Failures returns an error for each damaged file and each scan that could not be read.
func (c *Collection) Failures() []error {
	var scans []*Scan
	for _, s := range c.Studies {
		scans = append(scans, s.Scans...)
	}
	return failures(c.Skipped, scans)
}

func failures(skipped []Skipped, scans []*Scan) []error {
	var errs []error
	for _, scan := range scans {
		if scan.Err != nil {
			errs = append(errs, scan.Err)
		}
	}
	for _, file := range skipped {
		if file.Damaged {
			errs = append(errs, file.err())
		}
	}
	return errs
}

func (c *Collection) fill(ctx context.Context, opts *Options) error {
	scans, err := c.index(ctx)
	if err != nil {
		return err
	}
	if len(scans) == 0 {
		return c.nothingFound()
	}
	c.setMaskAside(scans, opts.Mask)
	for n, g := range group(scans) {
		nameApart(g.scans)
		c.Studies = append(c.Studies, &Study{Number: n + 1, Name: g.name, Scans: g.scans, notes: g.notes, collection: c})
	}
	if opts.Select != "" {
		if err := c.keep(opts.Select); err != nil {
			return err
		}
	}
	return c.override(opts.Sequences)
}

// A fileKind is what a file's name says that it is.
type fileKind int

const (
	otherFile fileKind = iota // DICOM files go by any name
	niftiFile
	pictureFile
	sidecarFile
	foreignFile // a scan or an archive that is not read
)

func kindOf(file string) fileKind {
	if _, extension := nifti.Split(file); extension == ".nii" || extension == ".hdr" {
		return niftiFile
	}
	switch path.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz")) {
	case ".png", ".jpg", ".jpeg", ".tif", ".tiff":
		return pictureFile
	case ".json", ".bval", ".bvec":
		return sidecarFile
	case ".nrrd", ".nhdr", ".mha", ".mhd", ".mgz", ".mgh", ".mnc", ".par", ".rec", ".npy", ".npz", ".h5", ".zip", ".tar", ".tgz", ".7z", ".rar":
		return foreignFile
	}
	return otherFile
}

func foreignReason(file string) string {
	switch extension := path.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz")); extension {
	case ".zip":
		return "an archive is read only when it is the path given; name it, or unpack it"
	case ".tar", ".tgz", ".7z", ".rar":
		return "only .zip archives are read; unpack it first"
	default:
		return extension + " files are not supported; convert the scan to NIfTI"
	}
}

// index returns a scan for each NIfTI file and DICOM stack, or else for each picture.
func (c *Collection) index(ctx context.Context) ([]*Scan, error) {
	slices.SortFunc(c.src.files, compareNaturally)
	byKind := map[fileKind][]string{}
	for _, file := range c.src.files {
		byKind[kindOf(file)] = append(byKind[kindOf(file)], file)
	}
	for _, file := range byKind[foreignFile] {
		c.Skipped = append(c.Skipped, Skipped{file, foreignReason(file), false})
	}
	niftiFiles, candidates := c.pairUp(byKind[niftiFile], byKind[otherFile])
	scans, err := c.dicomScans(ctx, candidates)
	if err != nil {
		return nil, err
	}
	for _, file := range niftiFiles {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scans = append(scans, niftiScan(c.src, file))
	}
	// Beside volumes, a picture is a preview or a figure, and may well show the answer.
	previews := slices.ContainsFunc(scans, func(s *Scan) bool { return s.Role != Mask && !s.namedMask })
	for _, file := range byKind[pictureFile] {
		if previews {
			c.Skipped = append(c.Skipped, Skipped{file, "a picture beside volumes", false})
		} else {
			scans = append(scans, pictureScan(c.src, file))
		}
	}
	return scans, nil
}

// pairUp takes the .img half of each pair out of the other files. Any .img that
// is left may be DICOM.
func (c *Collection) pairUp(niftiFiles, others []string) (headers, rest []string) {
	listed := map[string]bool{}
	for _, file := range niftiFiles {
		if stem, extension := nifti.Split(file); extension == ".hdr" {
			listed[stem] = true
		}
	}
	for _, file := range others {
		stem, extension := nifti.Split(file)
		if extension != ".img" {
			rest = append(rest, file)
		} else if listed[stem] {
			continue
		} else if _, err := nifti.ReadHeaderFS(c.src, file); err == nil { // the .img alone was named
			niftiFiles = append(niftiFiles, file)
		} else {
			rest = append(rest, file)
		}
	}
	return niftiFiles, rest
}

func (c *Collection) nothingFound() error {
	if errs := c.Failures(); len(errs) > 0 {
		return summarise(errs)
	}
	if len(c.Skipped) == 1 && c.Skipped[0].File == filepath.ToSlash(filepath.Clean(c.path)) && kindOf(c.path) == foreignFile {
		return c.Skipped[0].err()
	}
	hint := "give DICOM, NIfTI, PNG, JPEG or TIFF files, or a folder or .zip of them"
	if at := slices.IndexFunc(c.Skipped, func(s Skipped) bool { return kindOf(s.File) == foreignFile }); at >= 0 {
		hint = c.Skipped[at].err().Error()
	} else if len(c.Skipped) == 1 {
		hint = fmt.Sprintf("%s: %s; %s", path.Base(c.Skipped[0].File), c.Skipped[0].Reason, hint)
	}
	return fmt.Errorf("%s holds no scan; %s", c.path, hint)
}

// summarise returns the first of several errors, on one line.
func summarise(errs []error) error {
	if len(errs) == 1 {
		return errs[0]
	}
	return fmt.Errorf("%w (and %d more could not be read)", errs[0], len(errs)-1)
}

// setMaskAside marks the scan that is the given mask file, under whatever name it was found.
func (c *Collection) setMaskAside(scans []*Scan, mask string) {
	want, err := os.Stat(mask)
	if err != nil {
		return // whoever reads the mask reports this
	}
	maskStem, _ := nifti.Split(mask)
	header, _ := os.Stat(maskStem + ".hdr")
	for _, s := range scans {
		if len(s.Files) != 1 {
			continue
		}
		if got, err := os.Stat(s.Files[0]); err == nil && (os.SameFile(got, want) || os.SameFile(got, header)) {
			s.markMask("it was given as the mask")
		}
	}
}

// keep drops every study but the one with the given number or name.
func (c *Collection) keep(choice string) error {
	for _, matches := range []func(*Study) bool{
		func(s *Study) bool { return strconv.Itoa(s.Number) == choice },
		func(s *Study) bool { return strings.EqualFold(s.Name, choice) },
	} {
		if at := slices.IndexFunc(c.Studies, matches); at >= 0 {
			c.Studies = c.Studies[at : at+1]
			return nil
		}
	}
	return fmt.Errorf("%s has no study %q; give --select one of %s", c.path, choice, list(c.Studies))
}

// list describes studies on one line.
func list(studies []*Study) string {
	const most = 12
	var items []string
	for _, s := range studies[:min(len(studies), most)] {
		items = append(items, fmt.Sprintf("%d (%s)", s.Number, s))
	}
	if len(studies) > most {
		items = append(items, fmt.Sprintf("and %d more, which scanbench inspect lists", len(studies)-most))
	}
	return strings.Join(items, ", ")
}

// override applies the user's word on sequences. It lifts any guess, but not what is known to be unsafe.
func (c *Collection) override(sequences map[string]volume.Sequence) error {
	for _, key := range slices.Sorted(maps.Keys(sequences)) {
		sequence, err := ParseSequence(string(sequences[key]))
		if err != nil {
			return err
		}
		found := false
		for _, study := range c.Studies {
			for _, s := range study.Scans {
				if !s.answersTo(key) {
					continue
				}
				found = true
				if s.Role == Mask || s.Role == BurnedIn {
					s.warnf("--sequence is ignored: a %s scan is never shown", s.Role)
					continue
				}
				s.Role, s.overridden = Image, true
				s.adopt(guess{sequence, High, "given by --sequence", false})
			}
		}
		if !found {
			c.Warnings = append(c.Warnings, fmt.Sprintf("--sequence %s fits no scan of %s; scanbench inspect lists their names", key, c.path))
		}
	}
	return nil
}

func (s *Scan) answersTo(key string) bool {
	names := []string{s.Name, s.Acquisition.Description}
	if len(s.Files) == 1 {
		names = append(names, s.Files[0], s.place, path.Base(s.place))
	}
	if s.Acquisition.Series != 0 {
		names = append(names, strconv.Itoa(s.Acquisition.Series))
	}
	return key != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, filepath.ToSlash(key)) })
}

// nameApart numbers the scans that share a name, even in another case, as some file systems see it.
func nameApart(scans []*Scan) {
	taken := map[string]bool{}
	for _, s := range scans {
		base := s.Name
		for n := 2; taken[strings.ToLower(s.Name)]; n++ {
			s.Name = fmt.Sprintf("%s-%d", base, n)
		}
		taken[strings.ToLower(s.Name)] = true
	}
}

// compareNaturally orders names as people do: slice2 before slice10.
func compareNaturally(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	x, y := a, b
	for x != "" && y != "" {
		order, m, n := cmp.Compare(x[0], y[0]), 1, 1
		if x[0]-'0' <= 9 && y[0]-'0' <= 9 {
			m, n = digits(x), digits(y)
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(p), len(q)), cmp.Compare(p, q))
		}
		if order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}
