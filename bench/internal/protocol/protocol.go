// Package protocol holds the conversations of the benchmarks: what a model is
// told and asked, turn by turn, in each arm. It does not grade.
package protocol

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/prompts"
	"github.com/scanbench/scanbench/bench/internal/retrieve"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/perception"
)

// A Name names a protocol.
type Name string

// The protocols.
const (
	Neural     Name = "neural-medbench"
	MedROracle Name = "medr-oracle"
	MedROne    Name = "medr-1turn"
	MedRFree   Name = "medr-free"
	ClinMM     Name = "clinmm"
	MRBench    Name = "mr-bench"
)

var names = []Name{Neural, MedROracle, MedROne, MedRFree, ClinMM, MRBench}

// Of returns the protocol that a case is asked under.
func Of(settings *record.Settings, c *suite.Case) Name {
	return Name(cmp.Or(settings.Protocol, c.Protocol, string(Neural)))
}

// Validate reports an unknown protocol.
func (n Name) Validate() error {
	if !slices.Contains(names, n) {
		return fmt.Errorf("there is no protocol %q; choose from %v", n, names)
	}
	return nil
}

// MedR reports whether n is one of MedR-Bench's settings.
func (n Name) MedR() bool { return strings.HasPrefix(string(n), "medr-") }

// Withholds reports whether the case's tests are given only on request.
func (n Name) Withholds(c *suite.Case) bool {
	return (n == MedROne || n == MedRFree) && (c.Task == "" || c.Task == suite.TaskDiagnosis)
}

// A Part of a message is a picture, or else text.
type Part struct {
	Text    string
	Picture *suite.Picture
}

// A Message is one turn. Its pictures are read only if it is really sent.
type Message struct {
	Role  encode.Role
	Parts []Part
}

// A Request is a call that a protocol or a grader wants made.
type Request struct {
	record.Place
	System   string
	Messages []Message

	Judge int // which of the judges
	// Identity, if set, stands for the messages when the request is hashed, so
	// that a verdict is still found after our wording of the question changes.
	Identity string
}

// A Caller gets the reply to a request, from the journal or from a model.
type Caller interface {
	Call(ctx context.Context, request Request) (model.Reply, error)
}

// A Script is what the conversations of one run share.
type Script struct {
	Settings  *record.Settings
	Prompts   *prompts.Set
	Documents *retrieve.Index
}

// A Transcript is what a model said in one conversation.
type Transcript struct {
	Replies  []model.Reply // one a turn; the last is scored
	Requests []string      // for withheld tests
	Usage    model.Usage   // of the model and the reader
}

// Arms returns the arms that a case is asked in: those that the settings name,
// where the case has their evidence.
func Arms(settings *record.Settings, c *suite.Case) []perception.Arm {
	defaults := []perception.Arm{perception.Image, perception.BestSlice, perception.Oracle, perception.Blind}
	if c.Prepared.FindingsSource == suite.FindingsFromMask {
		defaults = append(defaults, perception.ImageOracle)
	}
	arms := slices.DeleteFunc(perception.Arms(), func(arm perception.Arm) bool {
		return !slices.Contains(settings.Arms, arm) && (!slices.Contains(settings.Arms, record.DefaultArms) || !slices.Contains(defaults, arm))
	})
	for _, variant := range settings.Variants {
		arms = append(arms, variant.Arm())
	}
	return slices.DeleteFunc(arms, func(arm perception.Arm) bool { return !hasEvidence(c, arm) })
}

func hasEvidence(c *suite.Case, arm perception.Arm) bool {
	switch evidence := arm.Evidence(); {
	case arm == perception.Image: // the benchmark's score, even for a case that is all text
		return true
	case evidence.Findings == perception.Oracle && c.AllFindings() == "", evidence.Findings == perception.Placebo && c.Prepared.Placebo == "":
		return false
	default:
		return evidence.Images == "" || len(c.Prepared.Views[evidence.Images].Pictures) > 0
	}
}
