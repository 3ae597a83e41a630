package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

// ErrBatchFull means that a request was not added: submit the batch and start another.
var ErrBatchFull = errors.New("the batch is full")

// ErrBatchFailed means that the provider threw out a whole batch. It will never
// have results, and its requests can be sent again. After any other error,
// collect the same batch again.
var ErrBatchFailed = errors.New("the provider rejected it")

// ErrBatchTooLarge means that a batch had more tokens than the account may have
// waiting. None of it was run. The client now makes smaller batches, and reports
// ErrQueueFull, so send the requests again.
var ErrBatchTooLarge = errors.New("the batch is over the account's limit of tokens")

// ErrQueueFull means that a request was not added, because the batch has all the
// tokens that may wait at once: submit it, and collect it before you start another.
var ErrQueueFull = fmt.Errorf("%w, and so is the account's queue", ErrBatchFull)

// A batchAPI is one provider's way of taking many requests at once.
type batchAPI interface {
	capacity() (requests int, bytes int64)
	// frame returns the text around the body of the nth request, counted from 0.
	frame(n int, id string) (before, after string)
	submit(ctx context.Context, c *Client, spool *io.SectionReader) (batchID string, err error)
	// results returns the paths of the result files once the batch has ended.
	results(ctx context.Context, c *Client, batchID string) (paths []string, ended bool, err error)
	// remove deletes what the provider keeps of a batch that has ended.
	remove(ctx context.Context, c *Client, batchID string) error
	// outcome reads a line of a result file as the response that a call would have had.
	outcome(line []byte) (id string, status int, body []byte, err error)
}

// batchNotes hold what Collect needs to know of the requests, by their ids.
type batchNotes map[string]batchNote

type batchNote struct {
	Key      string // in the cache
	Estimate encode.Cost
	promised float64 // in this process's budget
}

// A Batch gathers requests for a provider's batch endpoint, in a temporary file.
// It is not safe for concurrent use.
type Batch struct {
	client *Client
	spool  *os.File
	size   int64
	tokens int64
	notes  batchNotes
}

// NewBatch starts an empty batch. Defer Discard.
func (c *Client) NewBatch() (*Batch, error) {
	if err := c.canBatch(); err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp("", "scanbench-batch-")
	if err != nil {
		return nil, fmt.Errorf("starting a batch: %w", err)
	}
	// Without a name, the images do not outlive a killed run. Windows refuses, and Discard does it.
	_ = os.Remove(spool.Name())
	return &Batch{client: c, spool: spool, notes: batchNotes{}}, nil
}

func (c *Client) canBatch() error {
	if c.server == nil || c.server.batch == nil {
		return errors.New("only openai/ and anthropic/ models take batches, and not on Vertex or Bedrock; leave out --batch")
	}
	return nil
}

var (
	requestID = lazy.Regexp(`^[\w-]{1,64}$`)
	serverID  = lazy.Regexp(`^\w[\w.:-]{0,255}$`) // safe in a path
)

// Add appends a request under an id of up to 64 letters, digits, _ or -.
func (b *Batch) Add(id string, r Request) error {
	c := b.client
	_, taken := b.notes[id]
	if taken || !requestID().MatchString(id) {
		return fmt.Errorf("the id %q is in the batch already, or is not up to 64 letters, digits, _ or -", id)
	}
	if err := c.check(r.Prompt); err != nil {
		return err
	}
	body, err := c.body(r.Prompt)
	if err != nil {
		return err
	}
	entry, note := batchEntry(c.server.batch, b.Len(), id, body), batchNote{Estimate: c.Estimate(r.Prompt)}
	requests, size := c.server.batch.capacity()
	tokens, mostTokens := b.tokens+int64(note.Estimate.Tokens()), c.batchTokens.Load()
	full := b.Len() == requests || b.size+int64(len(entry)) > size
	switch {
	case int64(len(entry)) > size:
		return fmt.Errorf("a request of %d bytes fits in no batch; lower --count or --size", len(entry))
	case mostTokens > 0 && b.Len() > 0 && (tokens > mostTokens || full):
		return ErrQueueFull
	case full:
		return ErrBatchFull
	}

	const likelyOutput = 1000 // tokens, where the user has set no cap
	note.promised = c.meter.prices.Of(Usage{Input: note.Estimate.Tokens(), Output: cmp.Or(c.params.MaxTokens, likelyOutput)})
	if c.cache != nil {
		note.Key = c.cache.key(r)
	}
	if _, err := b.spool.WriteAt(entry, b.size); err != nil {
		return failuref(fatal, "gathering the batch: %v", err)
	}
	if err := c.meter.budget.promise(note.promised); err != nil {
		return err
	}
	b.size += int64(len(entry))
	b.tokens = tokens
	b.notes[id] = note
	return nil
}

func batchEntry(format batchAPI, n int, id string, body []byte) []byte {
	before, after := format.frame(n, id)
	return append(append([]byte(before), body...), after...)
}

// Len returns the number of requests added.
func (b *Batch) Len() int { return len(b.notes) }

// Submit sends the batch and returns the id for Collect. The batch cannot be used again.
func (b *Batch) Submit(ctx context.Context) (batchID string, err error) {
	defer b.Discard()
	c := b.client
	if b.Len() == 0 {
		return "", errors.New("the batch is empty")
	}
	batchID, err = c.server.batch.submit(ctx, c, io.NewSectionReader(b.spool, 0, b.size))
	if err != nil {
		return "", c.learnLimit(err, b.notes)
	}
	if !serverID().MatchString(batchID) {
		return "", failuref(fatal, "%s gave the batch no usable id; leave out --batch", c.server.host)
	}
	c.batches.Store(batchID, b.notes)
	if c.cache != nil {
		c.cache.store(c.cache.name("/batches", []byte(batchID)), b.notes)
	}
	b.notes = nil
	return batchID, nil
}

// Discard drops the batch, unless it was submitted.
func (b *Batch) Discard() {
	if b.spool != nil {
		b.spool.Close()
		_ = os.Remove(b.spool.Name()) // gone already, except on Windows
	}
	b.notes.release(b.client.meter.budget)
	b.spool, b.notes = nil, nil
}

func (n batchNotes) release(budget *Budget) {
	for _, note := range n {
		_ = budget.promise(-note.promised) // giving back cannot fail
	}
}

// Collect waits until a batch has ended, which can take a day, and calls each
// once for every result, in any order. A request that the provider dropped may
// have no result. An error from each ends the collection and is returned.
func (c *Client) Collect(ctx context.Context, batchID string, each func(id string, reply Reply, err error) error) error {
	if err := c.checkBatch(batchID); err != nil {
		return err
	}
	paths, err := c.await(ctx, batchID)
	if err != nil && !errors.Is(err, ErrBatchFailed) {
		return fmt.Errorf("batch %s: %w", batchID, err)
	}
	var notes batchNotes
	if kept, ok := c.batches.LoadAndDelete(batchID); ok {
		notes = kept.(batchNotes)
		defer notes.release(c.meter.budget)
	} else if c.cache != nil {
		c.cache.load(c.cache.name("/batches", []byte(batchID)), &notes)
	}
	if err != nil {
		return fmt.Errorf("batch %s: %w", batchID, c.learnLimit(err, notes))
	}

	seen := map[string]bool{} // a download that breaks starts again from the top
	deliver := func(line []byte) error {
		id, status, body, err := c.server.batch.outcome(line)
		if err != nil {
			return failuref(fault, "batch %s has a result that cannot be read: %v", batchID, err)
		}
		if seen[id] {
			return nil
		}
		seen[id] = true
		reply, err := c.batchReply(notes[id], status, body)
		if err := each(id, reply, err); err != nil {
			return callerError{err}
		}
		return nil
	}
	for _, path := range paths {
		err := c.retrier.do(ctx, func() error { return c.server.readLines(ctx, path, deliver) })
		if caller, ok := errors.AsType[callerError](err); ok {
			return caller.error
		} else if err != nil {
			return fmt.Errorf("batch %s: %w", batchID, err)
		}
	}
	return nil
}

// DeleteBatch has the provider delete what it keeps of a batch that has ended.
// Call it once the results are safe: they cannot be collected again.
func (c *Client) DeleteBatch(ctx context.Context, batchID string) error {
	if err := c.checkBatch(batchID); err != nil {
		return err
	}
	return c.server.batch.remove(ctx, c, batchID)
}

func (c *Client) checkBatch(batchID string) error {
	if !serverID().MatchString(batchID) {
		return fmt.Errorf("%q is not the id of a batch", batchID)
	}
	return c.canBatch()
}

var statedLimit = lazy.Regexp(`(?i)limit(?::| is| of) ([\d,]+)`)

// learnLimit makes later batches smaller, if err says that this one had too many
// tokens. It returns the error to report.
func (c *Client) learnLimit(err error, notes batchNotes) error {
	if !errors.Is(err, ErrBatchTooLarge) || len(notes) == 0 { // without notes, the next try will tell
		return err
	}
	if len(notes) == 1 {
		return fmt.Errorf("%w: %s; that was a single request, so wait for the account's other batches, or leave out --batch", ErrBatchFailed, err.Error())
	}
	var tokens int64
	for _, note := range notes {
		tokens += int64(note.Estimate.Tokens())
	}
	limit := tokens / 2
	match := statedLimit().FindStringSubmatch(err.Error())
	if match != nil {
		stated, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 64)
		usable := stated / 10 * 9 // our count is an estimate
		if usable > 0 && usable < tokens {
			limit = usable
		}
	}
	c.batchTokens.Store(max(limit, 1))
	return err
}

// callerError carries the caller's own error past the retrier, which must not read its class.
type callerError struct{ error }

func (c *Client) await(ctx context.Context, batchID string) (paths []string, err error) {
	err = poll(ctx, func() (ended bool, err error) {
		paths, ended, err = c.server.batch.results(ctx, c, batchID)
		return ended, err
	})
	return paths, err
}

// poll calls check, ever more slowly, until it is done or fails.
func poll(ctx context.Context, check func() (done bool, err error)) error {
	for pause := 100 * time.Millisecond; ; pause = min(pause*3/2, time.Minute) {
		done, err := check()
		if done || err != nil {
			return err
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func (c *Client) batchReply(note batchNote, status int, body []byte) (Reply, error) {
	reply, err := c.server.interpret(status, nil, body)
	if err != nil {
		// Never ErrStop: the results after this one are paid for, and must be read.
		return Reply{}, alone(c.meter.chargeFailure(err, note.Estimate.Tokens()))
	}
	if c.cache != nil {
		c.cache.put(note.Key, reply)
	}
	reply.Cost = c.meter.charge(reply, note.Estimate.Tokens())
	reply.Warning = usageWarning(note.Estimate, reply.Usage)
	return reply, nil
}

var errNoID = errors.New("no custom_id")
