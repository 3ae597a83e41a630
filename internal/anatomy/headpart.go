package anatomy

import (
	"sync"

	"github.com/scanbench/scanbench/volume"
)

// headPart is the head as a Part. It finds the brain when first asked.
type headPart struct {
	head  Head
	brain func() (*Brain, error)

	outlines silhouettes // only for finding the part and then the brain
}

// findHeadPart returns ErrNoHead and the whole field of view if every scan is blank.
func findHeadPart(scans []*volume.Volume) (headPart, error) {
	outlines := silhouettes{}
	head, err := outlines.findHead(scans)
	if err != nil {
		all := fieldOfView(scans)
		head = Head{all.min, all.max, all.min, all.max}
	}
	return headPart{head, sync.OnceValues(func() (*Brain, error) { return outlines.findBrain(scans) }), outlines}, err
}

func fieldOfView(scans []*volume.Volume) (all box) {
	for _, scan := range scans {
		all.join(extentOf(scan.Grid))
	}
	return all
}

func (headPart) Name() string             { return HeadName }
func (headPart) Normal() volume.Vec       { return upwards }
func (headPart) CTWindows() []string      { return []string{"brain"} }
func (h headPart) Brain() (*Brain, error) { return h.brain() }
func (h headPart) Target() Extent         { return Extent{h.head.BrainMin, h.head.BrainMax} }

// Shown adds the skull, scalp, orbits and top of the spine to the brain.
func (h headPart) Shown() Extent {
	const reachMM = 35
	target := h.Target()
	shown := box{min: target.Min, max: target.Max}.grow(reachMM).clip(box{min: h.head.Min, max: h.head.Max})
	return Extent{shown.min, shown.max}
}
