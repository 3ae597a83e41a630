package dicom

import (
	"context"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/volume"
)

// Load reads the stack's pixels, in parallel. Voxels keep their stored type
// unless the rescale differs by frame or is a table, and then they are float32.
// A segmentation becomes a map of segment numbers, in which the higher number
// wins an overlap. Load may be called again, and from several goroutines.
func (s *Stack) Load(ctx context.Context) (*volume.Volume, error) { return s.load(ctx, false) }

// LoadUnpadded is Load for a volume that is to be looked at. Declared padding
// becomes background: air on CT, unless it is below that already, and otherwise black.
func (s *Stack) LoadUnpadded(ctx context.Context) (*volume.Volume, error) { return s.load(ctx, true) }

func (s *Stack) load(ctx context.Context, unpad bool) (*volume.Volume, error) {
	if s.Err != nil {
		return nil, s.Err
	}
	first := s.images[0]
	v := &volume.Volume{
		Grid: s.Grid, Times: s.Times, Channels: s.Channels, Unoriented: s.Unoriented,
		Slope: first.rescale.slope, Intercept: first.rescale.intercept,
		Inverted: first.file.format.photometric == "MONOCHROME1",
	}
	l := &loader{Stack: s, unpad: unpad}
	l.kind, l.toReal = s.loadedKind()
	if l.toReal {
		v.Slope, v.Intercept = 1, 0
	}
	outside := 0.0
	if s.Modality == "CT" {
		outside = (air - v.Intercept) / v.Slope
	}
	var err error
	v.Data, err = l.load(ctx, outside)
	if err != nil {
		return nil, err
	}
	return v, nil
}

// loadedKind returns the type of the volume's voxels, and whether they are
// real-world values because the slices share no one type and scale.
func (s *Stack) loadedKind() (k kind, toReal bool) {
	if s.Segmentation {
		return kindUint16, false
	}
	first := s.images[0]
	k = first.file.format.kind()
	differs := func(im *image) bool {
		return im.rescale != first.rescale || im.file.format.modality != nil || im.file.format.kind() != k
	}
	if slices.ContainsFunc(s.images, differs) {
		return kindFloat32, true
	}
	return k, false
}

// Bytes returns the memory that the voxels take when they are loaded, or 0 if they cannot be.
func (s *Stack) Bytes() int64 {
	if s.Err != nil {
		return 0
	}
	k, _ := s.loadedKind()
	return int64(s.Grid.Len()) * int64(max(s.Times, 1)*max(s.Channels, 1)*k.size())
}

// Frames returns the frames of one file as they are stored, with a size of
// columns × rows × frames. A mosaic is not unpacked, a segmentation keeps its
// own values, and the volume is unoriented.
func Frames(fsys fs.FS, name string) (*volume.Volume, error) {
	f := readFile(fsys, name)
	if f.err != nil {
		return nil, message.InFile(name, f.err)
	}
	first := &f.images[0]
	s := &Stack{Times: 1, Channels: f.format.channels(), Unoriented: true, fsys: fsys}
	s.layout = plainLayout(f.format.Width, f.format.Height, f.format.frames)
	s.Grid = volume.Grid{Size: s.layout.size, Affine: first.unorientedAffine()}
	for frame := range f.format.frames {
		im := &f.images[frame]
		im.width, im.height, im.level = f.format.Width, f.format.Height, frame
		s.images = append(s.images, im)
	}
	return s.Load(context.Background())
}

// A loader is one call of Load.
type loader struct {
	*Stack
	kind   kind
	toReal bool // values are converted to real-world float32
	unpad  bool // padding is replaced by background
	canvas canvas

	labelsLock sync.Mutex
	labels     []uint16 // of a segmentation's stored slices, before they go on the canvas
}

// A target is an image and the time point that it fills.
type target struct {
	*image
	time int
}

func (l *loader) load(ctx context.Context, outside float64) (any, error) {
	targets := make([]target, len(l.images))
	for i, im := range l.images {
		targets[i] = target{im, i * l.Times / len(l.images)}
	}
	byFile := partition(targets, func(t target) *file { return t.file })
	if err := l.first().probe(ctx, l.fsys, len(byFile)); err != nil {
		return nil, err
	}
	// Plain pixels are read whole or not at all. A decoder's slip must not show another patient's.
	allocate := memory.Uncleared
	if slices.ContainsFunc(l.images, func(im *image) bool { return im.file.format.pixels.Encapsulated }) {
		allocate = memory.Zeroed
	}
	l.canvas = l.kind.newCanvas(&l.layout, l.Channels, l.Times, outside, allocate)
	area := l.layout.width * l.layout.height
	if l.Segmentation {
		l.labels = make([]uint16, area*len(l.layout.depths))
	}
	workers := runtime.GOMAXPROCS(0)
	err := parallel(ctx, workers, len(byFile), func(i int) error {
		return l.loadFile(ctx, byFile[i], (workers+len(byFile)-1)/len(byFile))
	})
	if err != nil {
		return nil, err
	}
	for level := range len(l.labels) / area {
		l.canvas.put(0, level, bytesOf(l.labels[level*area:]), l.layout.width)
	}
	return l.canvas.finish(ctx)
}

func (l *loader) loadFile(ctx context.Context, targets []target, workers int) error {
	f := targets[0].file
	slices.SortStableFunc(targets, func(a, b target) int { return a.frame - b.frame })
	byFrame := partition(targets, func(t target) int { return t.frame })
	return f.withFrames(ctx, l.fsys, func(frames *frameReader) error {
		if frames.sequential() {
			workers = 1
		}
		return parallel(ctx, workers, len(byFrame), func(i int) error { return l.loadFrame(frames, byFrame[i]) })
	})
}

// loadFrame decodes a frame and puts it, or each of its tiles, on the canvas.
func (l *loader) loadFrame(frames *frameReader, tiles []target) error {
	first, f := tiles[0], frames.format
	if !l.toReal && !l.Segmentation && l.layout.shifts == nil && first.width == f.Width && first.height == f.Height {
		return l.decode(frames, l.canvas.slot(first.time, first.level), first.image)
	}
	pixels, release := memory.Borrow(f.decodedBytes())
	defer release()
	if err := l.decode(frames, pixels, first.image); err != nil {
		return err
	}
	if l.Segmentation {
		l.paint(first.image, pixels)
		return nil
	}
	if l.toReal {
		converted, release := memory.Borrow(f.Width * f.Height * l.Channels * l.kind.size())
		defer release()
		f.kind().toReal(valuesOf[float32](converted), pixels, first.rescale, f.modality)
		pixels = converted
	}
	for _, t := range tiles {
		l.canvas.put(t.time, t.level, pixels[(t.top*f.Width+t.left)*l.Channels*l.kind.size():], f.Width*l.Channels)
	}
	return nil
}

// decode fills dst with an image's frame. Padding goes before any resampling can blend it into tissue.
func (l *loader) decode(frames *frameReader, dst []byte, im *image) error {
	if err := frames.decode(dst, im.frame); err != nil {
		return err
	}
	background, needed := im.background()
	if l.unpad && needed {
		frames.kind().unpad(dst, frames.Width, frames.padding, background)
	}
	return nil
}

// paint adds a frame of a segmentation to the labels of its slice.
func (l *loader) paint(im *image, pixels []byte) {
	l.labelsLock.Lock()
	defer l.labelsLock.Unlock()
	labels := l.labels[im.level*im.width*im.height:]
	f := &im.file.format
	if f.sampleBytes() == 1 {
		paint(labels, pixels, f.threshold, uint16(im.segment))
	} else {
		paint(labels, valuesOf[uint16](pixels), f.threshold, uint16(im.segment))
	}
}

func paint[T uint8 | uint16](labels []uint16, pixels []T, threshold int, segment uint16) {
	for i, x := range pixels {
		if threshold == 0 {
			labels[i] = uint16(x)
		} else if int(x) >= threshold {
			labels[i] = max(labels[i], segment)
		}
	}
}
