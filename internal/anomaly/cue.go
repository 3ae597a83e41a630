package anomaly

import "github.com/scanbench/scanbench/volume"

// A cue is one way in which a sequence shows disease.
type cue struct {
	sign float32 // +1 for brighter than brain, −1 for darker
	// specific is set where nothing normal looks so. Such a cue counts even if
	// the other hemisphere has it too.
	specific bool
	weight   float32 // how often it means disease rather than an accident of anatomy
	word     string
}

func cues(sequence volume.Sequence) []cue {
	switch sequence {
	case volume.FLAIR:
		return []cue{{1, true, 1, "bright"}, {-1, false, par("wfd", 0.2), "dark"}}
	case volume.DWI:
		return []cue{{1, true, 1, "bright"}}
	case volume.T1:
		return []cue{{-1, false, par("wt1", 0.5), "dark"}, {1, false, par("wt1b", 0.5), "bright"}}
	case volume.T1c:
		return []cue{{1, false, par("wt1c", 1), "bright"}, {-1, false, par("wt1", 0.5), "dark"}}
	case volume.T2:
		return []cue{{1, false, par("wt2", 0.5), "bright"}, {-1, false, par("wt2d", 0.2), "dark"}}
	case volume.ADC:
		return []cue{{1, false, par("wadc", 0.2), "bright"}, {-1, false, par("wadcd", 0.5), "dark"}}
	case volume.CT:
		return []cue{{1, false, 1, "dense"}, {-1, false, par("wct", 0.5), "lucent"}}
	}
	return []cue{{1, false, 0.5, "bright"}, {-1, false, 0.5, "dark"}}
}
