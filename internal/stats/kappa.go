package stats

import (
	"maps"
	"slices"
)

// Kappa returns Cohen's (1960) kappa between two raters' labels. It is not
// defined where both gave one and the same label throughout.
func Kappa(first, second []float64) (kappa float64, defined bool) {
	n := float64(len(first))
	counts := map[float64][2]float64{}
	agreed, byChance := 0.0, 0.0
	for i := range first {
		for rater, label := range []float64{first[i], second[i]} {
			count := counts[label]
			count[rater]++
			counts[label] = count
		}
		if first[i] == second[i] {
			agreed++
		}
	}
	if len(counts) < 2 {
		return 0, false
	}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		byChance += counts[label][0] * counts[label][1] / n
	}
	return (agreed - byChance) / (n - byChance), true
}
