// Package perception tells errors of perception from errors of reasoning.
//
// It writes oracle findings from a mask, audits what the images really show,
// says what evidence each arm of the experiment gets, and turns the arms'
// outcomes into a verdict for a case and a split for a benchmark. It reads no
// file and calls no model.
package perception

import (
	"fmt"
	"slices"
	"strings"
)

// An Arm is one way of asking a case. The history, question and wording are the
// same in every arm; only the evidence differs.
type Arm string

// The arms.
const (
	Image         Arm = "image"          // slices chosen without the mask: the benchmark score
	BestSlice     Arm = "best-slice"     // as many slices, chosen with the mask
	Oracle        Arm = "oracle"         // findings as text, and no images
	ImageOracle   Arm = "image+oracle"   // both
	Blind         Arm = "blind"          // the history alone
	Marked        Arm = "marked"         // the best slices, with the lesion outlined
	SelfDescribed Arm = "self-described" // the model's own description of the images, as text
	Placebo       Arm = "placebo"        // another case's findings
	Mirrored      Arm = "mirrored"       // the images with left and right swapped
	Swapped       Arm = "swapped"        // another case's images
)

// Arms returns every arm, in the order in which they are reported.
func Arms() []Arm {
	return []Arm{Image, BestSlice, Oracle, ImageOracle, Blind, Marked, SelfDescribed, Placebo, Mirrored, Swapped}
}

// ParseArm returns the arm with the given name.
func ParseArm(name string) (Arm, error) {
	if arm := Arm(strings.ToLower(strings.TrimSpace(name))); slices.Contains(Arms(), arm) {
		return arm, nil
	}
	return "", fmt.Errorf("there is no arm %q; choose from %v", name, Arms())
}

// Evidence is what an arm gets beside the history.
type Evidence struct {
	Images    Arm  // the arm whose images are used; empty for none
	Described bool // the images reach the model only as its own description
	Findings  Arm  // Oracle, Placebo or empty
}

// Evidence returns what the arm gets. An arm that is not one of Arms, such as a
// variant in an ablation, gets images of its own.
func (a Arm) Evidence() Evidence {
	switch a {
	case Blind:
		return Evidence{}
	case Oracle, Placebo:
		return Evidence{Findings: a}
	case ImageOracle:
		return Evidence{Images: Image, Findings: Oracle}
	case SelfDescribed:
		return Evidence{Images: Image, Described: true}
	}
	return Evidence{Images: a}
}
