package rigid

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/volume"
)

// head has a T1, a T2 and a CT, in 5 mm slices.
var head = sync.OnceValue(func() []*volume.Volume {
	return phantom.New(1, phantom.Options{VoxelMM: 2, SliceMM: 5, Sequences: []volume.Sequence{volume.T1, volume.T2, volume.CT}}).Scans
})

func TestMovedScansComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() volume.Vec {
		return volume.Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Unit()
	}
	fixed := NewScan(head()[0])
	for trial := range 8 {
		v := head()[1+trial%2]
		motion := Motion(fixed.centre, direction().Scale(15*math.Pi/180), direction().Scale(20))
		moved := Moved(v, motion)
		if trial >= 4 { // the patient moved, and the header did not
			air, _ := v.Range()
			moved = moved.Resample(v.Grid, volume.Linear, float32(air))
		}
		if Agree(NewScan(moved), fixed) {
			t.Errorf("trial %d: the moved %s agrees", trial, v.Sequence)
		}
		back, outcome := Register(NewScan(moved), fixed)
		left := fixed.Travel(back.Mul(motion))
		if outcome != Matched || left > 1.5 {
			t.Errorf("trial %d: the %s has outcome %d, and is %.1f mm off", trial, v.Sequence, outcome, left)
		}
	}
}

func TestUnmovedScansAgree(t *testing.T) {
	for _, v := range head()[1:] {
		if !Agree(NewScan(v), NewScan(head()[0])) {
			t.Errorf("the %s does not agree with the T1", v.Sequence)
		}
	}
}

func TestTheOrderOfStorageChangesNothing(t *testing.T) {
	moved := Moved(head()[1].Mirror(), Motion(volume.Vec{}, volume.Vec{0.1, 0, 0}, volume.Vec{0, 9, 0}))
	fixed := NewScan(head()[0].Mirror())
	if moved.Reorient().Grid == moved.Grid {
		moved, fixed = moved.Mirror(), NewScan(head()[0])
	}
	stored, _ := Register(NewScan(moved), fixed)
	again, _ := Register(NewScan(moved), fixed)
	reordered, _ := Register(NewScan(moved.Reorient()), fixed)
	apart := fixed.Travel(stored.Mul(Inverse(reordered)))
	if stored == Still || stored != again || apart > 0.01 {
		t.Errorf("the motions are %v and %v, and %.3f mm from the reordered scan's", stored, again, apart)
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	moving, fixed := NewScan(head()[0]), NewScan(head()[1])
	motion := Motion(moving.centre, volume.Vec{0.02, -0.03, 0.01}, volume.Vec{2, -1, 1.5})
	measures := map[string]measure{
		"correlation": compare(moving, fixed, thorough, motion),
		"information": newHistogram(moving.spots(), fixed, motion),
	}
	for name, m := range measures {
		c := &climb{measure: m, start: motion, centre: moving.centre, unit: 1}
		gradient := c.evaluate(make([]float64, 6)).gradient
		for n, got := range gradient {
			const step = 0.05
			x := make([]float64, 6)
			x[n] = step
			above := c.evaluate(x).cost
			x[n] = -step
			want := (above - c.evaluate(x).cost) / (2 * step)
			if math.Abs(got-want) > 0.05*math.Abs(want)+2e-4 {
				t.Errorf("%s, parameter %d: the gradient is %.5f, and the difference %.5f", name, n, got, want)
			}
		}
	}
}

func TestWhatCannotBeCompared(t *testing.T) {
	grid := head()[0].Grid
	changes := map[string]func(*volume.Volume){
		"blank":      func(v *volume.Volume) { v.Data = make([]uint8, grid.Len()) },
		"NaN":        func(v *volume.Volume) { v.Slope = math.NaN() },
		"unoriented": func(v *volume.Volume) { v.Unoriented = true },
		"singular":   func(v *volume.Volume) { v.Affine = volume.Affine{} },
		"in metres":  func(v *volume.Volume) { v.Affine = volume.Affine{{1e-3}, {0, 1e-3}, {0, 0, 1e-3}} },
		"one slice":  func(v *volume.Volume) { v.Size[2], v.Data = 1, v.Data.([]int16)[:grid.Size[0]*grid.Size[1]] },
	}
	for name, change := range changes {
		v := *head()[0]
		change(&v)
		if NewScan(&v) != nil {
			t.Errorf("%s: it was taken", name)
		}
	}
}
