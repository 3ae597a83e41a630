package phantom

import (
	"math"
	"slices"

	"github.com/scanbench/scanbench/volume"
)

// fieldOfView is in millimetres: across, front to back, and upwards.
var fieldOfView = volume.Vec{184, 224, 164}

// An acquisition is how one sequence is scanned, and what its header says.
type acquisition struct {
	description                 string
	scanning                    []string // ScanningSequence
	repetition, echo, inversion float64  // ms
	noise                       float32  // standard deviation, in the units of tissue
	blur                        int      // passes of smoothing: echo-planar images are coarse
}

var acquisitions = map[volume.Sequence]acquisition{
	volume.T1:    {"AX T1 SE", []string{"SE"}, 550, 12, 0, 13, 0},
	volume.T1c:   {"AX T1 SE POST GD", []string{"SE"}, 550, 12, 0, 13, 0},
	volume.T2:    {"AX T2 TSE", []string{"SE"}, 4500, 100, 0, 13, 0},
	volume.FLAIR: {"AX T2 FLAIR", []string{"SE", "IR"}, 9000, 120, 2500, 13, 0},
	volume.DWI:   {"AX DWI TRACE b1000", []string{"EP"}, 5200, 80, 0, 30, 2},
	volume.ADC:   {"AX DWI ADC", []string{"EP"}, 5200, 80, 0, 70, 2},
	volume.CT:    {"HEAD WITHOUT CONTRAST", nil, 0, 0, 0, 2, 0},
}

// newGrid returns an axial grid in a scanner's usual order, LPS, about the origin.
func newGrid(voxel, slice float64) volume.Grid {
	step := volume.Vec{-voxel, -voxel, slice}
	var size [3]int
	var origin volume.Vec
	for axis := range size {
		size[axis] = max(2, int(math.Round(fieldOfView[axis]/math.Abs(step[axis]))))
		origin[axis] = -step[axis] * float64(size[axis]-1) / 2
	}
	return volume.Grid{Size: size, Affine: volume.NewAffine(volume.Vec{step[0], 0, 0}, volume.Vec{0, step[1], 0}, volume.Vec{0, 0, step[2]}, origin)}
}

// newPose maps the scanner's frame to the head's: nobody lies quite straight,
// and no two heads are of one size.
func newPose(d dice) volume.Affine {
	const degree = math.Pi / 180
	yaw, roll, pitch := d.between(-4, 4)*degree, d.between(-2, 2)*degree, d.between(-3, 3)*degree
	right := volume.Vec{1, yaw, roll}.Unit()
	up := right.Cross(volume.Vec{0, 1, pitch}).Unit()
	front := up.Cross(right)
	shift := d.within(2)
	return volume.NewAffine(right.Scale(d.between(1, 1.06)), front.Scale(d.between(1, 1.06)), up.Scale(d.between(1, 1.04)),
		volume.Vec{shift.x, shift.y - 14, shift.z + 10})
}

// A channel turns tissue into the stored values of one scan, a slice at a time.
type channel struct {
	acquisition
	sequence volume.Sequence
	contrast int // index into a tissue
	dice     dice
	gain     float64
	tilt     point // of the bias field
	slice    []float32
	data     []int16
}

func newChannel(seed int, sequence volume.Sequence, grid volume.Grid) *channel {
	contrast := slices.Index(contrasts, sequence)
	if contrast < 0 {
		panic("phantom: cannot draw the sequence " + string(sequence))
	}
	d := newDice(seed, scannerStream+contrast)
	return &channel{
		acquisition: acquisitions[sequence], sequence: sequence, contrast: contrast, dice: d,
		gain: d.between(0.85, 1.25), tilt: d.within(0.06),
		slice: make([]float32, grid.Size[0]*grid.Size[1]), data: make([]int16, 0, grid.Len()),
	}
}

// scan returns a volume for each sequence, and the mask.
func scan(a *anatomy, pose volume.Affine, grid volume.Grid, channels []*channel) ([]*volume.Volume, *volume.Volume) {
	toHead := pose.Mul(grid.Affine)
	asPoint := func(v volume.Vec) point { return point{v[0], v[1], v[2]} }
	step := asPoint(toHead.Column(0))
	labels := make([]uint8, 0, grid.Len())
	var t tissue
	for k := range grid.Size[2] {
		for j := range grid.Size[1] {
			start := asPoint(toHead.Apply(volume.Vec{0, float64(j), float64(k)}))
			for i := range grid.Size[0] {
				labels = append(labels, a.paint(&t, start.plus(step.times(float64(i)))))
				for _, c := range channels {
					c.slice[j*grid.Size[0]+i] = t[c.contrast]
				}
			}
		}
		for _, c := range channels {
			c.acquire(grid, k)
		}
	}
	scans := make([]*volume.Volume, len(channels))
	for i, c := range channels {
		scans[i] = &volume.Volume{Grid: grid, Data: c.data, Sequence: c.sequence}
	}
	return scans, &volume.Volume{Grid: grid, Data: labels}
}

// acquire stores slice k with the scanner's flaws.
func (c *channel) acquire(grid volume.Grid, k int) {
	if c.sequence != volume.CT && c.sequence != volume.ADC { // these two are in physical units
		c.addBias(grid, k)
	}
	noise, blur := c.noise, c.blur
	if grid.Affine.Spacing()[0] > 1.5 && blur > 0 { // the grid is as coarse as the sequence already
		noise, blur = noise/3, 0
	}
	for i, value := range c.slice {
		if c.sequence == volume.ADC && value == 0 { // scanners compute no ADC where there is no signal
			continue
		}
		value += noise * c.gaussian()
		if value < 0 && c.sequence != volume.CT { // MRI stores a magnitude
			value = -value
		}
		c.slice[i] = value
	}
	for range blur {
		smooth(c.slice, 1)
		smooth(c.slice, grid.Size[0])
	}
	for _, value := range c.slice {
		c.data = append(c.data, int16(int32(value+4096.5)-4096))
	}
}

// addBias brightens what lies near the coil, and one side more than the other.
func (c *channel) addBias(grid volume.Grid, k int) {
	width, height := grid.Size[0], grid.Size[1]
	z := 2*float64(k)/float64(grid.Size[2]) - 1
	for j := range height {
		y := 2*float64(j)/float64(height) - 1
		row := c.slice[j*width:][:width]
		for i := range row {
			p := point{2*float64(i)/float64(width) - 1, y, z}
			row[i] *= float32(c.gain * (1 + c.tilt.dot(p) + 0.06*(p.x*p.x+y*y-z*z)))
		}
	}
}

// gaussian returns nearly normal noise: the sum of four uniform numbers.
func (c *channel) gaussian() float32 {
	bits := c.dice.Uint64()
	sum := bits&0xffff + bits>>16&0xffff + bits>>32&0xffff + bits>>48
	return (float32(int32(sum))/0xffff - 2) * 1.732
}

// smooth applies a 1-2-1 filter in place, between values stride apart.
func smooth(values []float32, stride int) {
	for i := range len(values) - stride {
		values[i] += values[i+stride]
	}
	for i := len(values) - 1; i >= stride; i-- {
		values[i] = (values[i] + values[i-stride]) / 4
	}
}
