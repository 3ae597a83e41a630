package suite

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"

	"github.com/scanbench/scanbench/bench/internal/digest"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
)

// Options say how cases are prepared. The zero value gives the defaults.
type Options struct {
	Slices slicer.Options `json:"slices"`
	Format encode.Format  `json:"image_format"`

	NoAlign bool `json:"no_align,omitempty"` // leave scans where their headers put them
	Deface  bool `json:"deface,omitempty"`   // blank the face and ears, or else fail the case

	// Budget bounds the slices of one case, as the model spec BudgetFor counts them.
	Budget    encode.Limits `json:"budget,omitzero"`
	BudgetFor string        `json:"budget_for,omitempty"`

	Atlas string `json:"atlas,omitempty"` // a label volume that names regions in findings

	// Arms names the arms that are wanted. Image and BestSlice are always prepared.
	Arms     []perception.Arm `json:"arms,omitempty"`
	Variants []Variant        `json:"variants,omitempty"`
	Probes   bool             `json:"probes,omitempty"`

	Shard Shard `json:"shard,omitzero"`
}

// A Variant is another way to make the images of the Image arm.
type Variant struct {
	Name   string         `json:"name"`   // such as count=3
	Factor string         `json:"factor"` // what it varies, such as count
	Slices slicer.Options `json:"slices"`
	Format encode.Format  `json:"image_format"`
	// Folder holds slices made by another pipeline, in a subfolder for each case id.
	Folder string `json:"folder,omitempty"`
}

// Arm returns the arm under which the variant's images and results are stored.
func (v Variant) Arm() perception.Arm { return perception.Arm("variant:" + v.Name) }

// Validate reports options that cannot work.
func (o Options) Validate() error {
	if o.Slices.Outline {
		return errors.New("the image arm is never outlined; ask for the marked arm")
	}
	err := errors.Join(o.Slices.Validate(), o.Format.Validate())
	for i, v := range o.Variants {
		fault := errors.Join(v.Slices.Validate(), v.Format.Validate())
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("variant %s: %w", v.Name, fault))
		}
		if slices.ContainsFunc(o.Variants[:i], func(w Variant) bool { return w.Name == v.Name }) {
			err = errors.Join(err, fmt.Errorf("variant %s is given twice", v.Name))
		}
	}
	s := o.Shard
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Count) {
		err = errors.Join(err, fmt.Errorf("there is no shard %s", s))
	}
	return err
}

// slicing identifies the options that decide the images of the Image arm.
func (o Options) slicing() string {
	deciding := []any{o.Slices, o.Format, o.Budget}
	if o.NoAlign { // only then, so that older suites keep their digests
		deciding = append(deciding, "no_align")
	}
	if o.Deface {
		deciding = append(deciding, "deface")
	}
	return digest.Of(deciding...)
}

// withoutFolders cuts each path to its last name, for a suite that goes to other people.
func (o Options) withoutFolders() Options {
	_, o.Atlas = filepath.Split(o.Atlas)
	o.Variants = slices.Clone(o.Variants)
	for i, v := range o.Variants {
		if v.Folder != "" {
			o.Variants[i].Folder = filepath.Base(v.Folder)
		}
	}
	return o
}

func (o Options) wants(arm perception.Arm) bool { return slices.Contains(o.Arms, arm) }

// budgetModel returns the provider and model by whose rules Budget is counted.
func (o Options) budgetModel() (encode.Provider, encode.Params) {
	spec, _ := model.ParseSpec(o.BudgetFor)
	if spec.Hosted() {
		return encode.Provider(spec.Kind), encode.Params{Model: spec.Name}
	}
	return encode.OpenAI, encode.Params{}
}

// A Shard is one of Count stable shares of a suite. The zero value is all of it.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// holds reports whether a case belongs to the shard. That depends on its id
// alone, so it stays where it is when other cases come or go.
func (s Shard) holds(id string) bool {
	if s.Count < 2 {
		return true
	}
	hash := fnv.New64a()
	hash.Write([]byte(digest.Of(id)))
	return int(hash.Sum64()>>1%uint64(s.Count)) == s.Index-1
}
