package dicom

import (
	"math"
	"regexp"
	"slices"
	"sync"
)

var scoutName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)locali[sz]er|scout|topogram|surview|scanogram|(^|[^a-z])(survey|loc|3[ -]?pl(ane)?)([^a-z]|$)`)
})

// markScouts finds the stacks of one series that are not the scan itself.
func markScouts(series []*Stack) {
	largest := slices.MaxFunc(series, func(a, b *Stack) int { return len(a.layout.depths) - len(b.layout.depths) })
	threePlanes := hasThreePlanes(series)
	for _, s := range series {
		stray := len(s.layout.depths) <= 3 && 3*len(s.layout.depths) <= len(largest.layout.depths)
		s.Screenshot = s.Screenshot || stray && s.first().secondaryCapture() && !largest.first().secondaryCapture()
		s.Scout = !s.Segmentation && !s.Screenshot && (slices.Contains(s.ImageType, "LOCALIZER") ||
			scoutName().MatchString(s.Description) || threePlanes || stray && crosses(s, largest))
		switch {
		case s == largest || largest.Scout:
		case s.Scout || s.Screenshot:
			s.warn("a scout or screenshot inside the series is kept apart from its slices")
		case stray:
			largest.warn("the series also holds images of another size, orientation or type, which are kept apart")
		}
	}
}

// hasThreePlanes reports whether a series is a few slices in each of three
// directions. Reformats in three planes have many more.
func hasThreePlanes(series []*Stack) bool {
	const mostSlices = 15
	var planes []*Stack
	for _, s := range series {
		if len(s.layout.depths) > mostSlices {
			return false
		}
		if !s.Unoriented && !slices.ContainsFunc(planes, func(p *Stack) bool { return !crosses(s, p) }) {
			planes = append(planes, s)
		}
	}
	return len(planes) >= 3
}

// crosses reports whether the slices of two stacks meet at over 45°.
func crosses(a, b *Stack) bool {
	return !a.Unoriented && !b.Unoriented && math.Abs(a.images[0].normal().Dot(b.images[0].normal())) < math.Sqrt2/2
}
