package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/protocol"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
)

// maxLooks is more images than any provider takes in one request.
const maxLooks = 5000

func validateLooks(s record.Settings) error {
	switch {
	case s.Looks < 0 || s.Looks > maxLooks:
		return fmt.Errorf("--looks is %d; give a number from 1 to %d", s.Looks, maxLooks)
	case s.Looks > 0 && !slices.Contains(s.Arms, perception.Explore):
		return errors.New("--looks bounds the explore arm; add explore to --arms")
	}
	return nil
}

// explorableArms refuses to explore a prepared suite. Where every arm is asked
// for, it leaves that one out instead.
func explorableArms(cfg Config, source *suite.Suite) ([]perception.Arm, error) {
	arms := cfg.Settings.Arms
	if !slices.Contains(arms, perception.Explore) || source.HasScans() {
		return arms, nil
	}
	const cause = "a prepared suite has no scans, so the explore arm cannot be asked"
	if !hasEveryArm(arms) {
		return nil, errors.New(cause + "; give the raw cases to 'scanbench run'")
	}
	if cfg.Warn != nil {
		cfg.Warn(errors.New(cause + ", and is left out"))
	}
	return slices.DeleteFunc(slices.Clone(arms), func(arm perception.Arm) bool { return arm == perception.Explore }), nil
}

func hasEveryArm(arms []perception.Arm) bool {
	return !slices.ContainsFunc(perception.Arms(), func(arm perception.Arm) bool { return !slices.Contains(arms, arm) })
}

// settleLooks gives a run that names no number of looks the one that it had, or
// the default, and lets a run that has not explored yet take any.
func settleLooks(was, now *record.Settings) {
	if now.Looks == 0 {
		now.Looks = was.Looks
	}
	if now.Looks == 0 && slices.Contains(now.Arms, perception.Explore) && !model.IsPerson(now.Model.Spec) {
		now.Looks = record.DefaultLooks
	}
	if was.Looks == 0 {
		was.Looks = now.Looks
	}
}

// openViewer opens the scans of a case that is being asked.
func (e *engine) openViewer(ctx context.Context, c *suite.Case) (*suite.Viewer, error) {
	stored, found := e.raw.Load(c.Prepared.Index)
	if !found {
		return nil, errNotAsked
	}
	raw := stored.(rawCase)
	return raw.preparer.Viewer(ctx, raw.Case)
}

// Viewer implements protocol.Explorer. A session alone can only replay.
func (s *session) Viewer() *suite.Viewer { return nil }

// Looks implements protocol.Explorer.
func (s *session) Looks(place record.Place) []record.Look {
	call := s.byPlace[place]
	if call == nil {
		return nil
	}
	return call.Looks
}

// converse takes the case through one conversation. The scans are opened only
// for an exploration that the journal does not have to its end.
func (s *session) converse(ctx context.Context, c *suite.Case, place record.Place) (protocol.Transcript, error) {
	if place.Arm != perception.Explore || !s.live {
		return s.grader.Converse(ctx, s, c, place)
	}
	transcript, err := s.grader.Converse(ctx, replayer{s}, c, place)
	if err == nil || s.model.Model == nil {
		return transcript, err
	}
	// The scans count against the memory for as long as the conversation lasts.
	opened := false
	explored, err := memory.Admit(s.going, func(admitted context.Context) (protocol.Transcript, error) {
		viewer, err := s.openViewer(admitted, s.c)
		if err := cmp.Or(context.Cause(admitted), err); err != nil {
			return transcript, err
		}
		opened = true
		return s.grader.Converse(ctx, explorer{s, viewer}, c, place)
	})
	if opened {
		return explored, err
	}
	if ctx.Err() == nil {
		s.warnOnce(c.ID, "it is not asked in the explore arm: "+err.Error())
	}
	return transcript, err
}

// A replayer answers from the journal alone, and counts nothing.
type replayer struct{ *session }

func (r replayer) Call(ctx context.Context, request protocol.Request) (model.Reply, error) {
	known := r.byPlace[request.Place]
	if known == nil || known.Reply == nil {
		return model.Reply{}, errNotAsked
	}
	return r.session.Call(ctx, request)
}

// An explorer is a session with its case's scans open.
type explorer struct {
	*session
	scans *suite.Viewer
}

func (x explorer) Viewer() *suite.Viewer { return x.scans }

func (x explorer) Call(ctx context.Context, request protocol.Request) (model.Reply, error) {
	reply, err := x.session.Call(ctx, request)
	if x.forecast != nil && len(request.Stacks) > 0 && strings.HasPrefix(reply.Text, standInOpening) {
		reply.Text += "\n" + x.dearestLook(request.Stacks)
	}
	return reply, err
}

// dearestLook is what a dry run asks for: the largest image, and only one, so
// that every look is a call that carries all the earlier ones.
func (x explorer) dearestLook(stacks []slicer.Stack) string {
	var entry map[string]any
	most := 0
	for _, plane := range []slicer.Plane{slicer.Axial, slicer.Coronal, slicer.Sagittal} {
		for _, stack := range stacks {
			img, _, err := x.scans.Glance(stack, slicer.Look{Plane: plane, At: 0.5})
			if err != nil {
				continue
			}
			if img.Width*img.Height > most {
				most = img.Width * img.Height
				entry = map[string]any{"sequence": stack.Name, "visit": stack.Visit, "plane": plane, "at": 0.5}
			}
			break // every stack is cut to the same size
		}
	}
	text, _ := json.Marshal(map[string]any{"show": []any{entry}}) // these always encode
	return string(text)
}

// copyLooks copies the images of a case's looks from one run folder to another.
func copyLooks(calls []record.Call, from, to string) error {
	for _, call := range calls {
		for _, look := range call.Looks {
			if look.Picture == nil {
				continue
			}
			if err := look.Picture.Copy(from, to); err != nil {
				return err
			}
		}
	}
	return nil
}
