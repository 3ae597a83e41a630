package anatomy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/volume"
)

// A Face is where one head's face and ears lie, as judged from its brain.
type Face struct {
	brain     *Brain
	low, high volume.Vec // the brain's extent in its own frame
	spared    []*Brain   // each grown by the margin
}

// sparedMM is kept round the brain. It is more than the brain finder errs by,
// and holds the meninges and most of the skull's thickness.
const sparedMM = 8

// Where the face and ears lie, in shares of the brain's length from its back, of
// its height from its foot, and of its half width. They were set by eye on the
// clinical CT and MR heads, and scale to a child's.
const (
	browHeight   = 0.54 // a little above the eyebrows
	orbitLength  = 0.74 // behind the eyeballs and their rims
	cheekHeight  = 0.2  // below the temporal lobes
	jawLength    = 0.6  // in front of the pituitary and the spine
	earHeight    = 0.48
	earLength    = 0.15
	earHalfWidth = 0.85 // outside the mastoids
)

// NewFace returns the face that goes with a brain. It is an error if the brain is
// in any doubt, since the face might then be left, or the brain be cut.
func NewFace(b *Brain) (*Face, error) {
	if b.Doubt != "" {
		return nil, fmt.Errorf("the brain was not found with confidence (%s)", b.Doubt)
	}
	if !b.Whole && !b.Stripped {
		return nil, errors.New("the scans cover too little of the brain to tell where the face is")
	}
	f := &Face{brain: b, spared: []*Brain{grown(b)}}
	for a, axis := range []volume.Vec{b.Right, b.Front, b.Up} {
		low, high := b.Span(axis)
		f.low[a], f.high[a] = low-b.Centre.Dot(axis), high-b.Centre.Dot(axis)
	}
	return f, nil
}

// grown returns a brain with its margin, on a grid that has room for it.
func grown(b *Brain) *Brain {
	step := b.Grid.Affine[0][0]
	pad := math.Ceil(sparedMM / step)
	grid := extentOf(b.Grid).grow(pad * step).grid(step)
	inside := b.On(grid).Dilate(sparedMM / step)
	return &Brain{Grid: grid, Inside: inside.Mask().Data, runs: inside.Runs()}
}

// Contains reports whether a point is one that defacing blanks.
func (f *Face) Contains(p volume.Vec) bool {
	at, size := f.brain.Local(p), f.high.Sub(f.low)
	length, height := (at[1]-f.low[1])/size[1], (at[2]-f.low[2])/size[2]
	isFace := height < browHeight && length > orbitLength || height < cheekHeight && length > jawLength
	isEar := height < earHeight && length > earLength && math.Abs(at[0]) > earHalfWidth*size[0]/2
	if !isFace && !isEar {
		return false
	}
	for _, brain := range f.spared {
		if brain.Contains(p) {
			return false
		}
	}
	return true
}

// Remove returns a copy of one of the patient's scans, with background in place
// of the face and ears. Every other voxel is as it was.
func (f *Face) Remove(scan *volume.Volume) (*volume.Volume, error) {
	if scan.Unoriented {
		return nil, errUnoriented
	}
	first := scan.Time(0)
	s, visible := newSilhouette(first)
	if !visible { // a later time point may still show the head
		return f.blank(scan, 0), nil
	}
	own, err := f.in(first, s)
	if err != nil {
		return nil, err
	}
	background := s.air
	if scan.Sequence == volume.CT {
		const lowestHU = -1024 // below it is padding
		background = max(background, lowestHU)
	}
	return own.blank(scan, float64(background)), nil
}

// RemoveFromLabels is Remove for a label map, in which an outline of the body shows the face too.
func (f *Face) RemoveFromLabels(labels *volume.Volume) (*volume.Volume, error) {
	if labels.Unoriented {
		return nil, errUnoriented
	}
	return f.blank(labels, 0), nil
}

var errUnoriented = errors.New("it does not say how the patient lay, so its front cannot be told from its back")

// in returns the face as it lies in one scan, since the head may have moved between scans.
func (f *Face) in(scan *volume.Volume, s silhouette) (*Face, error) {
	const (
		movedMM     = 10  // the brain's centre differs less between sequences
		leastFilled = 0.8 // of the brain's place, by tissue
	)
	own := silhouettes{}.brainIn(withBackground(scan))
	if own == nil || own.Doubt != "" || !own.Whole {
		if s.fills(f.brain, scan) < leastFilled {
			return nil, errors.New("it does not show the brain where the other scans do")
		}
		return f, nil
	}
	if own.Centre.Sub(f.brain.Centre).Norm() > movedMM {
		return NewFace(own)
	}
	both := *f
	both.spared = []*Brain{f.spared[0], grown(own)}
	return &both, nil
}

// fills returns the share of a brain, where the scan covers it, that lies within the silhouette.
func (s silhouette) fills(b *Brain, scan *volume.Volume) float64 {
	covered := Sample(scan, s.grid).Select(-math.MaxFloat32, math.MaxFloat32)
	place := b.On(s.grid).And(covered)
	return float64(place.And(s.mask.FillSlices()).Count()) / float64(max(place.Count(), 1))
}

func (f *Face) blank(v *volume.Volume, value float64) *volume.Volume {
	element := reflect.TypeOf(v.Data).Elem()
	source := memory.Bytes(v.Data)
	data := memory.Uncleared(len(source))
	copy(data, source)
	fill := voxelOf(element, (value-v.Intercept)/cmp.Or(v.Slope, 1), max(v.Channels, 1))
	frame := v.Len() * len(fill)
	step := v.Affine.Column(0)
	for row := range v.Size[1] * v.Size[2] {
		start := v.Affine.Apply(volume.Vec{0, float64(row % v.Size[1]), float64(row / v.Size[1])})
		for i := range v.Size[0] {
			if !f.Contains(start.Add(step.Scale(float64(i)))) {
				continue
			}
			for at := (row*v.Size[0] + i) * len(fill); at < len(data); at += frame {
				copy(data[at:], fill)
			}
		}
	}
	blanked := *v
	blanked.Data = memory.Numbers(element, data)
	return &blanked
}

// voxelOf returns the bytes of a voxel that holds a stored value in each channel.
func voxelOf(element reflect.Type, stored float64, channels int) []byte {
	voxel := reflect.MakeSlice(reflect.SliceOf(element), channels, channels)
	for c := range channels {
		switch channel := voxel.Index(c); {
		case channel.CanFloat():
			channel.SetFloat(stored)
		case channel.CanInt():
			channel.SetInt(int64(math.Round(stored)))
		default:
			channel.SetUint(uint64(math.Round(max(stored, 0))))
		}
	}
	return memory.Bytes(voxel.Interface())
}
