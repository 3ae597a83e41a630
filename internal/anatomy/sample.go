package anatomy

import (
	"math"
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// Sample returns a scan's values on a grid, higher where the scan is shown
// brighter. Where the scan has no value, the result is NaN.
func Sample(scan *volume.Volume, grid volume.Grid) field.Image {
	im := field.NewUncleared(grid.Size)
	scan.Sample(im.Data, grid, volume.Linear, float32(math.NaN()))
	return upright(im, scan)
}

// SampleWithin is Sample into im, for a caller that needs only some runs of the
// grid's voxels, and the voxel at either end of each. Others may be left NaN.
func SampleWithin(im field.Image, scan *volume.Volume, grid volume.Grid, runs []field.Run) {
	const rows = 12 // sampled together: fewer would pay more for each call than they save
	width, nan := grid.Size[0], float32(math.NaN())
	im.Data[0] = nan
	for n := 1; n < len(im.Data); n *= 2 {
		copy(im.Data[n:], im.Data[:n])
	}
	values := make([]float32, rows*width)
	for len(runs) > 0 {
		band, last := runs[0], runs[0].J
		for ; len(runs) > 0 && runs[0].K == band.K && runs[0].J < band.J+rows; runs = runs[1:] {
			band.Start, band.End, last = min(band.Start, runs[0].Start), max(band.End, runs[0].End), runs[0].J
		}
		band.Start, band.End = max(0, band.Start-1), min(width, band.End+1)
		shift := volume.Affine{{1, 0, 0, float64(band.Start)}, {0, 1, 0, float64(band.J)}, {0, 0, 1, float64(band.K)}}
		part := volume.Grid{Size: [3]int{band.End - band.Start, last + 1 - band.J, 1}, Affine: grid.Affine.Mul(shift)}
		scan.Sample(values[:part.Len()], part, volume.Linear, nan)
		for j := range part.Size[1] {
			copy(im.Data[band.Row+j*width+band.Start:], values[j*part.Size[0]:][:part.Size[0]])
		}
	}
	upright(im, scan)
}

// withBackground darkens the NaN that SPM and others write round a stripped
// brain. Left as it is, it would be taken for the edge of the scan.
func withBackground(scan *volume.Volume) *volume.Volume {
	if !math.IsNaN(scan.At(0, 0, 0)) || scan.Inverted {
		return scan
	}
	filled := *scan.Time(0)
	low, _ := filled.Range()
	values := slices.Clone(filled.Float32())
	for i, value := range values {
		if math.IsNaN(float64(value)) {
			values[i] = float32(min(low, 0))
		}
	}
	filled.Data, filled.Slope, filled.Intercept = values, 1, 0
	return &filled
}

// upright undoes MONOCHROME1. Hounsfield units mean the same however they are shown.
func upright(im field.Image, scan *volume.Volume) field.Image {
	if scan.Inverted && scan.Sequence != volume.CT {
		im.Scale(-1)
	}
	return im
}
