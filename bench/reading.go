package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/scanbench/scanbench/bench/internal/desk"
	"github.com/scanbench/scanbench/bench/internal/digest"
	"github.com/scanbench/scanbench/bench/internal/protocol"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/output"
	"github.com/scanbench/scanbench/perception"
)

// askPerson prepares the cases, serves them to the reader until all are answered,
// and then calls the judges.
func (e *engine) askPerson(ctx context.Context, source *suite.Suite) error {
	if e.opts.Serving == nil {
		return errors.New("a person needs the address of their page; set Options.Serving")
	}
	if err := e.ask(ctx, source); err != nil { // with no model, this only prepares
		return err
	}
	r, err := e.newReading(source)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.items, func(item *readingItem) bool { return !item.done }) {
		page, err := desk.Open(ctx, e.run.Dir)
		if err != nil {
			return err
		}
		e.opts.Serving(page.URL())
		r.showProgress()
		if err := page.Serve(e.going, r, e.warn); err != nil {
			return err
		}
	}
	return e.judge()
}

// A reading is one person's way through a run. It keeps no answer: what an item
// asks next is found by replaying it until the journal has no reply.
type reading struct {
	*engine
	items []*readingItem // in the reader's order

	lock sync.Mutex
	open []*readingItem // those that hold their step and scans, the latest last
}

// maxOpen lets a few tabs scroll without decoding their scans again.
const maxOpen = 3

// A readingItem is a case in its one arm, or its probes.
type readingItem struct {
	index   int
	patient *patient
	arm     perception.Arm // record.ProbeArm for the probes
	order   string
	done    bool

	step   *desk.Step
	viewer *suite.Viewer
}

func (e *engine) newReading(source *suite.Suite) (*reading, error) {
	patients, err := e.patients(source)
	if err != nil {
		return nil, err
	}
	e.warnOfImbalance(patients)
	r := &reading{engine: e}
	e.run.Manifest.Dealt = map[int]perception.Arm{}
	for i, arm := range deal(patients, e.grader.Settings.Panel) {
		for _, index := range patients[i].cases {
			if err := r.add(index, patients[i], arm); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(r.items, func(a, b *readingItem) int { return cmp.Compare(a.order, b.order) })
	return r, e.run.SaveManifest()
}

// add records a case's arm, which scoring goes by, and lists what the case asks.
func (r *reading) add(index int, of *patient, arm perception.Arm) error {
	r.run.Manifest.Dealt[index] = arm
	c, err := r.run.Case(index)
	if err != nil {
		return err
	}
	settings := r.grader.Settings
	order := digest.Of(settings.Model.Spec, c.ID) // random, but the same each time for one reader
	var items []*readingItem
	if len(r.arms(c)) > 0 {
		items = append(items, &readingItem{index: index, patient: of, arm: arm, order: "case " + order})
	}
	if settings.Probes && len(c.Prepared.Views[perception.Image].Pictures) > 0 {
		items = append(items, &readingItem{index: index, patient: of, arm: record.ProbeArm, order: "probes " + order})
	}
	for _, item := range items {
		if err := r.review(item); err != nil {
			return err
		}
	}
	r.items = append(r.items, items...)
	return nil
}

func (r *reading) session(item *readingItem) (*session, error) {
	c, err := r.run.Case(item.index)
	if err != nil {
		return nil, err
	}
	return r.newSession(c, true)
}

// walk takes an item as far as the caller can answer.
func (item *readingItem) walk(s *session, caller protocol.Caller) (err error) {
	c := s.asked()
	if item.arm != record.ProbeArm {
		_, err = s.grader.Converse(s.going, caller, c, record.Place{Arm: item.arm})
		return err
	}
	for n := 0; n < s.probeCount() && err == nil; n++ {
		_, err = s.grader.Probe(s.going, caller, c, n)
	}
	return err
}

// review finds out from the journal whether an item is done.
func (r *reading) review(item *readingItem) error {
	s, err := r.session(item)
	if err == nil {
		item.done, item.step = item.walk(s, replayer{s}) == nil, nil
	}
	return err
}

func (r *reading) showProgress() {
	done := map[int]bool{}
	for _, item := range r.items {
		others, seen := done[item.index]
		done[item.index] = item.done && (others || !seen)
	}
	r.advance(func(p *Progress) {
		p.Stage, p.Done = "reading", 0
		for _, whole := range done {
			if whole {
				p.Done++
			}
		}
	})
}

// Items implements desk.Reading.
func (r *reading) Items() []desk.Item {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.list()
}

func (r *reading) list() []desk.Item {
	list := make([]desk.Item, len(r.items))
	unread := map[*patient]bool{}
	for i, item := range r.items { // probes come last
		probes := item.arm == record.ProbeArm
		list[i] = desk.Item{Probes: probes, Done: item.done, Waiting: probes && !item.done && unread[item.patient]}
		if !probes && !item.done {
			unread[item.patient] = true
		}
	}
	return list
}

// Step implements desk.Reading.
func (r *reading) Step(number int) (*desk.Step, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.stepOf(number)
}

func (r *reading) stepOf(number int) (*desk.Step, error) {
	item := r.items[number]
	if item.step != nil || item.done || r.list()[number].Waiting {
		return item.step, nil
	}
	s, err := r.session(item)
	if err != nil {
		return nil, err
	}
	r.hold(item)
	if item.arm == perception.Explore && item.viewer == nil {
		item.viewer, err = r.openViewer(r.going, s.c)
		if err != nil {
			return nil, fmt.Errorf("case %q: %w", s.c.ID, err)
		}
	}
	caller := &questioner{explorer: explorer{s, item.viewer}}
	err = item.walk(s, caller)
	if caller.next == nil {
		s.succeeded(err) // which stops the run for a broken template
		return nil, fmt.Errorf("case %q: %w", s.c.ID, cmp.Or(err, errNotAsked))
	}
	id := digest.Of(r.run.Manifest.Started, r.run.Manifest.Hashes.Cases, item.order, caller.next.Place)
	item.step = &desk.Step{ID: id, Request: *caller.next, Viewer: item.viewer}
	return item.step, nil
}

// hold makes room for an item's scans, by letting go of the oldest.
func (r *reading) hold(item *readingItem) {
	r.open = append(slices.DeleteFunc(r.open, func(other *readingItem) bool { return other == item || other.done }), item)
	if len(r.open) > maxOpen {
		r.open[0].step, r.open[0].viewer = nil, nil
		r.open = r.open[1:]
	}
}

// A questioner stops at the first question that the person has not answered.
// Other calls, to the agent, are made as usual.
type questioner struct {
	explorer
	next *protocol.Request
}

func (q *questioner) Call(ctx context.Context, request protocol.Request) (model.Reply, error) {
	known := q.byPlace[request.Place]
	if request.Form != nil && (known == nil || known.Reply == nil) {
		q.next = &request
		return model.Reply{}, errNotAsked
	}
	return q.session.Call(ctx, request)
}

// Answer implements desk.Reading.
func (r *reading) Answer(number int, step *desk.Step, answer desk.Answer) error {
	line, err := r.lineOf(step, answer)
	if err != nil {
		return err
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	now, err := r.stepOf(number)
	if err != nil {
		return err
	}
	if now == nil || now.ID != step.ID {
		return desk.ErrAnswered
	}
	item := r.items[number]
	c, err := r.run.Case(item.index)
	if err != nil {
		return err
	}
	line.Case, line.Index = c.ID, item.index
	if err := r.run.Append(line); err != nil {
		return err
	}
	if err := r.review(item); err != nil {
		r.stop(err) // or the step that was just answered would be asked again
		return err
	}
	if item.done {
		item.viewer = nil
	}
	r.advance(func(p *Progress) { p.Calls++ })
	r.showProgress()
	return nil
}

// lineOf makes the journal's line for an answer, and stores the slices at which the reader paused.
func (r *reading) lineOf(step *desk.Step, answer desk.Answer) (record.Call, error) {
	request := step.Request
	reply, err := request.Form.Reply(answer.Entry)
	if err != nil {
		return record.Call{}, err
	}
	line := record.Call{
		Place: request.Place, Model: r.model.Spec, Key: step.ID, Reply: &reply, Millis: answer.Millis,
		Sent: append(sent(request.Messages[len(request.Messages)-1]), record.Part{Text: request.Form.Question}),
	}
	if !answer.Abstain {
		line.Confidence = answer.Confidence
	}
	for _, look := range answer.Path {
		picture, audit, err := step.Viewer.Look(request.Stacks[look.Stack], look.Look)
		if _, disk := errors.AsType[*output.WriteError](err); disk {
			return line, err
		}
		if err == nil { // an empty slice is no look
			line.Looks = append(line.Looks, record.Look{Picture: &picture, Audit: audit})
		}
	}
	return line, nil
}

// measureReading adds a person's time over all rounds, and their last confidence, to a result.
func (s *session) measureReading(result *record.Result) {
	var millis int64
	var last *record.Call
	for place, call := range s.byPlace {
		if place.Role == record.RoleModel && place.Arm == result.Arm && call.Reply != nil {
			millis += call.Millis
			if last == nil || place.Turn > last.Turn {
				last = call
			}
		}
	}
	if !model.IsPerson(s.model.Spec) || millis == 0 {
		return
	}
	if result.Metrics == nil {
		result.Metrics = map[string]float64{}
	}
	result.Metrics["seconds"] = float64(millis) / 1000
	if last.Confidence > 0 {
		result.Metrics["confidence"] = float64(last.Confidence)
	}
}
