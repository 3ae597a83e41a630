package bench

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/scanbench/scanbench/bench/internal/digest"
	"github.com/scanbench/scanbench/bench/internal/protocol"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/output/message"
)

// errNotAsked stands for a call that the run has not made. It is never journalled.
var errNotAsked = errors.New("not asked: the run is unfinished")

// A session makes the calls of one case. It answers from the journal where it
// can, and makes one call for requests that are identical.
type session struct {
	*engine
	c       *suite.Case
	live    bool // calls may be made; otherwise only the journal answers
	history []record.Call

	mu       sync.Mutex
	byPlace  map[record.Place]*record.Call
	byKey    map[string]*record.Call
	inFlight map[string]func() (record.Call, error)
	images   map[string]func() (*encode.Image, error)
	notAsked int
	failed   map[string]*record.Call // by key
}

func (e *engine) newSession(c *suite.Case, live bool) (*session, error) {
	calls, err := e.run.Calls(c.Prepared.Index)
	s := &session{
		engine: e, c: c.WithVocabulary(e.grader.Vocabulary), live: live, history: calls,
		byPlace: map[record.Place]*record.Call{}, byKey: map[string]*record.Call{}, failed: map[string]*record.Call{},
		inFlight: map[string]func() (record.Call, error){}, images: map[string]func() (*encode.Image, error){},
	}
	for i := range calls {
		call := &calls[i]
		failEmpty(call)
		if call.Arm != "" {
			s.byPlace[call.Place] = call
		}
		if s.byKey[call.Key] == nil || call.Reply != nil {
			s.byKey[call.Key] = call
		}
	}
	return s, err
}

func (s *session) endpoint(request protocol.Request) endpoint {
	switch {
	case request.Role == record.RoleJudge:
		return s.judges[request.Judge]
	case request.Role == record.RoleAgent:
		return s.agent
	case request.Role == record.RoleReader && s.reader.Spec != "":
		return s.reader
	}
	return s.model
}

// sample numbers the repeats and votes of one prompt.
func (s *session) sample(request protocol.Request) int {
	return request.Repeat*max(s.grader.Settings.Votes, 1) + request.Vote
}

// key is equal for requests that may share a reply.
func (s *session) key(to endpoint, request protocol.Request) string {
	var content any = request.Identity
	if request.Identity == "" {
		var messages [][]record.Part
		for _, message := range request.Messages {
			messages = append(messages, sent(message))
		}
		content = messages
	}
	return digest.Of(to.Spec, to.Temperature, to.MaxTokens, to.Effort, to.Detail, request.Judge, s.sample(request), request.System, content)
}

func sent(message protocol.Message) []record.Part {
	parts := make([]record.Part, len(message.Parts))
	for i, part := range message.Parts {
		parts[i].Text = part.Text
		if part.Picture != nil {
			parts[i].Image = part.Picture.File
		}
	}
	return parts
}

// Call implements protocol.Caller. A model's reply is found by its place, which
// stays the same in later releases; a judge's, by its key.
func (s *session) Call(_ context.Context, request protocol.Request) (model.Reply, error) {
	to, known := s.endpoint(request), s.byPlace[request.Place]
	if request.Role == record.RoleJudge {
		known = s.byKey[s.key(to, request)]
	}
	if known != nil && known.Reply != nil || !s.live || to.Model == nil {
		return s.outcome(known)
	}
	call, err := s.shared(to, request)
	if err != nil {
		return model.Reply{}, err
	}
	return s.outcome(&call)
}

func (s *session) outcome(call *record.Call) (model.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case call == nil:
		s.notAsked++
		return model.Reply{}, errNotAsked
	case call.Reply == nil:
		s.failed[call.Key] = call
		return model.Reply{}, errors.New(call.Error)
	}
	reply := *call.Reply
	reply.Usage.Input += call.Estimate
	return reply, nil
}

// shared returns the outcome of a request, which only the first of several
// identical ones sends. Each place gets its own line in the journal.
func (s *session) shared(to endpoint, request protocol.Request) (record.Call, error) {
	line := record.Call{
		Case: s.c.ID, Index: s.c.Prepared.Index, Place: request.Place, Model: to.Spec,
		Key: s.key(to, request), Sent: sent(request.Messages[len(request.Messages)-1]), Looks: request.Looks,
	}
	s.mu.Lock()
	flight, follows := s.inFlight[line.Key]
	if !follows {
		flight = sync.OnceValues(func() (record.Call, error) { return s.obtain(to, request, line) })
		s.inFlight[line.Key] = flight
	}
	s.mu.Unlock()
	call, err := flight()
	if err != nil || !follows || request.Role == record.RoleJudge {
		return call, err
	}
	return s.journalCopy(line, call)
}

func (s *session) journalCopy(line, of record.Call) (record.Call, error) {
	line.Reply, line.Error, line.Estimate, line.Shared = of.Reply, of.Error, of.Estimate, true
	return line, s.journal(line)
}

func (s *session) journal(line record.Call) error {
	if s.forecast != nil {
		return nil
	}
	err := s.run.Append(line)
	if err != nil {
		s.stop(err)
	}
	return err
}

// obtain fills in line and journals it, unless it returns an error.
func (s *session) obtain(to endpoint, request protocol.Request, line record.Call) (record.Call, error) {
	batched := s.batcher != nil && to.Model == s.batcher.client
	known := s.byKey[line.Key]
	if known != nil && (known.Reply != nil || batched && s.batcher.gaveUp(line)) {
		return s.journalCopy(line, *known)
	}
	// The slot is held until the reply is in the journal, so a kill loses no
	// more replies than there are slots.
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-s.going.Done():
	}
	if s.going.Err() != nil {
		return line, errNotAsked
	}
	prompt, err := s.prompt(request)
	if err != nil {
		s.stop(err)
		return line, errNotAsked
	}
	question, start := model.Request{Prompt: prompt, Repeat: s.sample(request)}, time.Now()
	var reply model.Reply
	if batched {
		reply, err = s.batcher.add(s.going, line, question)
	} else {
		reply, err = to.Ask(s.calling, question)
	}
	if errors.Is(err, model.ErrStop) {
		s.stop(err)
	}
	// A call that the run's end cut off is journalled only if it was billed, so that a resume counts it.
	if err != nil && (errors.Is(err, errNotAsked) || s.going.Err() != nil) && model.CostOf(err) == 0 {
		return line, errNotAsked
	}
	line.Millis = time.Since(start).Milliseconds()
	if err == nil && reply.Usage.Input == 0 {
		line.Estimate = model.Estimate(to.Spec, s.modelOptions(to.Endpoint), prompt).Tokens()
	}
	s.settle(s.c.ID, &line, reply, err)
	return line, s.journal(line)
}

// settle puts the outcome of a call in its line, and counts it.
func (e *engine) settle(id string, line *record.Call, reply model.Reply, err error) {
	if err == nil && isEmpty(reply) { // from a model of the caller's own
		err = model.ErrEmpty
	}
	if err != nil {
		line.Error, line.Cost = err.Error(), model.CostOf(err)
		if known, ok := errors.AsType[message.Storable](err); ok {
			line.Error = known.StoredForm()
		}
		e.warnOnce(id, "a call to the "+string(line.Role)+" failed: "+err.Error())
		e.advance(func(p *Progress) { p.Failed++ })
		return
	}
	if reply.Status == "" {
		reply.Status = model.OK
	}
	line.Reply = &reply
	if reply.Warning != "" {
		e.warnOnce(id, reply.Warning)
	}
	e.advance(func(p *Progress) { p.Calls++ })
}

// prompt reads the request's images, each once for the whole case.
func (s *session) prompt(request protocol.Request) (encode.Prompt, error) {
	prompt := encode.Prompt{System: request.System}
	for _, message := range request.Messages {
		parts := make([]encode.Part, len(message.Parts))
		for i, part := range message.Parts {
			parts[i].Text = part.Text
			if part.Picture != nil {
				var err error
				parts[i].Image, err = s.image(part.Picture)
				if err != nil {
					return prompt, err
				}
			}
		}
		prompt.Messages = append(prompt.Messages, encode.Message{Role: message.Role, Parts: parts})
	}
	return prompt, nil
}

func (s *session) image(picture *suite.Picture) (*encode.Image, error) {
	s.mu.Lock()
	load := s.images[picture.File]
	if load == nil {
		load = sync.OnceValues(func() (*encode.Image, error) { return picture.Load(s.run.Dir) })
		s.images[picture.File] = load
	}
	s.mu.Unlock()
	return load()
}
