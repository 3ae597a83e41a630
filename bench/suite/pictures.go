package suite

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/scanset"
	"github.com/scanbench/scanbench/bench/suite/internal/verbatim"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/study"
)

// figureSide is the long side that a ready-made picture may keep when no size
// is asked for. A figure of many panels is unreadable at the size of one slice,
// and 2,000 pixels is the most that every provider takes.
const figureSide = 2000

// store encodes slices and keeps them. A slice that went through JPEG is left
// as the model will see it, for the audit.
func (s *source) store(made []slicer.Slice, format encode.Format) ([]Picture, error) {
	pictures := make([]Picture, len(made))
	for i, slice := range made {
		img, err := encode.NewImage(slice.Image, format)
		if err == nil && format.JPEGQuality > 0 && s.exam != nil {
			made[i].Image, err = jpeg.Decode(bytes.NewReader(img.Data))
		}
		if err == nil {
			pictures[i], err = s.images.put(img)
		}
		if err != nil {
			return nil, err
		}
		picture := &pictures[i]
		picture.Label, picture.LabelFollows = slice.Label, slice.LabelFollows
		if s.exam != nil {
			picture.Outline = s.outline(slice)
		}
		for _, p := range slice.Panels {
			picture.Panels = append(picture.Panels, Panel{p.Sequence, string(p.Plane), p.Window, p.Reason, p.PixelToRAS})
		}
	}
	return pictures, nil
}

// readyMade keeps a picture of the user's. It loses its metadata, and is
// compressed again only if its pixels must change.
func (s *source) readyMade(path string, opts slicer.Options, format encode.Format) (Picture, error) {
	if s.opts.Deface {
		return Picture{}, message.Errorf("%s: %w", path, scanset.ErrDefacePicture)
	}
	opts.Size = cmp.Or(opts.Size, figureSide)
	unchanged := format == encode.Format{} && !opts.Mirror && opts.Blur == 0 && opts.Noise == 0 && opts.Contrast == 0
	if info, err := os.Stat(path); err == nil && unchanged && info.Size() <= limits.Line.Max() {
		data, err := os.ReadFile(path)
		if err == nil { // ReadPicture explains a failure
			img := verbatim.Strip(data, opts.Size)
			if img != nil {
				return s.images.put(img)
			}
		}
	}
	decoded, err := study.ReadPicture(path)
	if info, _ := os.Stat(path); err != nil && (scanName().MatchString(path) || info != nil && info.IsDir()) {
		return Picture{}, message.Errorf(`%s is not a picture; give a folder, DICOM or NIfTI as the case's "scan"`, path)
	}
	if err != nil {
		return Picture{}, err
	}
	made, err := slicer.Pictures([]image.Image{decoded}, opts)
	if err != nil {
		return Picture{}, message.InFile(path, err)
	}
	img, err := encode.NewImage(made[0].Image, format)
	if err != nil {
		return Picture{}, err
	}
	return s.images.put(img)
}

var (
	pictureName = lazy.Regexp(`(?i)^[^.].*\.(png|jpe?g|tiff?)$`)
	scanName    = lazy.Regexp(`(?i)\.(dcm|ima|nii|nii\.gz|zip)$`)
	digits      = lazy.Regexp(`\d+`)
)

// folderView takes the slices that another pipeline made for the case, in the
// order of their names, with 2 before 10.
func (s *source) folderView(v Variant) (View, error) {
	var entries []fs.DirEntry
	err := fs.ErrNotExist
	if filepath.IsLocal(s.raw.ID) {
		entries, err = os.ReadDir(filepath.Join(v.Folder, s.raw.ID))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return View{}, err
	}
	padded := func(entry fs.DirEntry) string {
		return digits().ReplaceAllStringFunc(entry.Name(), func(n string) string { return strings.Repeat("0", max(0, 20-len(n))) + n })
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(padded(a), padded(b)) })
	var view View
	for _, entry := range entries {
		if !pictureName().MatchString(entry.Name()) {
			continue
		}
		picture, err := s.readyMade(filepath.Join(v.Folder, s.raw.ID, entry.Name()), slicer.Options{}, encode.Format{})
		if err != nil {
			return View{}, err
		}
		picture.Turn = s.raw.scanTurn()
		view.Pictures = append(view.Pictures, picture)
	}
	if len(view.Pictures) == 0 {
		s.ownWarnings = append(s.ownWarnings, message.Sprintf("variant %s has no pictures in a folder named after this case, so it leaves the case out", message.Plain(v.Name)))
	}
	return view, nil
}
