// Package stats gives intervals and paired tests in which a patient, not a
// question or a repeat, is the unit.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the error rate of a 95% interval.
const Alpha = 0.05

// An Observation is one case's value, averaged over its repeats.
type Observation struct {
	Cluster int // the patient
	Value   float64
	Repeats int // how many replies Value is the mean of; 0 means 1
}

// An Interval is an estimate with its bounds.
type Interval struct {
	Value, Low, High float64
}

// moments are the mean of a sample and the cluster-robust variance of that mean
// (Liang and Zeger 1986), without a small-sample correction.
type moments struct {
	mean, variance       float64
	n, clusters, replies float64
	// plain is set for one whole-numbered value a cluster. The variance then
	// follows from the counts, and the textbook intervals apply as they are.
	plain bool
}

func describe(sample []Observation) moments {
	m := moments{n: float64(len(sample)), plain: true}
	for _, o := range sample {
		m.mean += o.Value
		m.replies += float64(max(o.Repeats, 1))
		m.plain = m.plain && o.Value == math.Trunc(o.Value)
	}
	m.mean /= m.n
	for _, residual := range clusterSums(sample, m.mean) {
		m.variance += residual * residual / (m.n * m.n)
		m.clusters++
	}
	m.plain = m.plain && m.clusters == m.n
	return m
}

// clusterSums adds up value − centre within each cluster, in order of first
// appearance so that rounding is the same on every run.
func clusterSums(sample []Observation, centre float64) []float64 {
	index := map[int]int{}
	var sums []float64
	for _, o := range sample {
		i, ok := index[o.Cluster]
		if !ok {
			i = len(sums)
			index[o.Cluster] = i
			sums = append(sums, 0)
		}
		sums[i] += o.Value - centre
	}
	return sums
}

// effective returns the number of independent single trials, each of the given
// variance, whose mean would vary as much as this one (Kish 1965). It is shrunk
// for the uncertainty of the variance itself (Korn and Graubard 1998).
func (m moments) effective(trialVariance, alpha float64) float64 {
	if m.plain || m.variance < 1e-15 || m.clusters < 2 {
		return m.clusters
	}
	shrink := normalQuantile(alpha) / studentQuantile(alpha, m.clusters-1)
	return max(1, min(trialVariance/m.variance*shrink*shrink, m.replies))
}

func normalQuantile(alpha float64) float64 { return distuv.UnitNormal.Quantile(1 - alpha/2) }

func studentQuantile(alpha, freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - alpha/2)
}

// Proportion returns the mean of values from 0 to 1, with Wilson's (1927) score
// interval at the effective sample size. The sample must not be empty.
func Proportion(sample []Observation) Interval {
	m := describe(sample)
	p, z := m.mean, normalQuantile(Alpha)
	n := m.effective(p*(1-p), Alpha)
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Interval{p, max(0, min(p, centre-half)), min(1, max(p, centre+half))}
}

// Mean returns the mean of unbounded values with a cluster-robust t interval.
// With one cluster there is no interval, and the bounds equal the mean.
func Mean(sample []Observation) Interval {
	m := describe(sample)
	half := 0.0
	if m.clusters > 1 {
		half = studentQuantile(Alpha, m.clusters-1) * math.Sqrt(m.variance*m.clusters/(m.clusters-1))
	}
	return Interval{m.mean, m.mean - half, m.mean + half}
}
