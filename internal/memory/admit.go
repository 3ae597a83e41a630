package memory

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/scanbench/scanbench/internal/limits"
)

// A pool is the memory that studies share.
type pool struct {
	size int64
	free *semaphore.Weighted
	last atomic.Int64 // what the latest piece of work took, which the next is likely to need
	dead atomic.Int64 // what finished work has taken since the last collection

	collecting sync.Mutex
}

func newPool(size int64) *pool { return &pool{size: size, free: semaphore.NewWeighted(size)} }

// measured is taken when the first scan is read, after any model's weights. A
// tenth is left for all that is not voxels.
var measured = sync.OnceValue(func() int64 { return min(Available()/10*9, limits.Memory.Default) })

var pools sync.Map // by size, which only a change of the variable alters

func sharedPool() *pool {
	size := limits.Memory.Max()
	if size == limits.Memory.Default {
		size = measured()
	}
	p, _ := pools.LoadOrStore(size, newPool(size))
	return p.(*pool)
}

// A ticket is the part of the pool that one piece of work holds.
type ticket struct {
	pool *pool
	stop context.CancelCauseFunc

	mu           sync.Mutex
	held, wanted int64
}

type ticketKey struct{}

// errGiveWay ends work that holds memory and needs more than is free. If it
// waited instead, two such pieces could wait for each other.
var errGiveWay = errors.New("waiting for memory")

// Admit runs work, and holds what it takes with Take until it returns. Work that
// had to give way is run again from the start, once there is room for it. Work
// that can never fit ends with Take's error. Within other work, it is part of that.
func Admit[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	if ctx.Value(ticketKey{}) != nil {
		return work(ctx)
	}
	t := &ticket{pool: sharedPool()}
	defer t.release()
	for {
		own, stop := context.WithCancelCause(context.WithValue(ctx, ticketKey{}, t))
		t.stop = stop
		result, err := work(own)
		cause := context.Cause(own)
		stop(nil)
		if cause == nil || ctx.Err() != nil {
			t.pool.last.Store(t.wanted)
			t.pool.dead.Add(t.wanted)
			return result, err
		}
		var none T
		if !errors.Is(cause, errGiveWay) {
			return none, cause
		}
		t.release()
		if err := t.wait(ctx, 2*t.wanted); err != nil {
			return none, err
		}
		t.wanted = 0
	}
}

// Take is called before size bytes are allocated for the named file. It may wait
// for other work to end. Outside Admit it only checks that so much can be had.
func Take(ctx context.Context, file string, size int64) error {
	t, admitted := ctx.Value(ticketKey{}).(*ticket)
	if !admitted {
		return sharedPool().check(file, size)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wanted += size
	err := t.pool.check(file, t.wanted)
	switch {
	case err != nil:
		t.stop(err)
	case t.wanted <= t.held:
	case t.held == 0:
		t.pool.collect()
		return t.wait(ctx, max(t.wanted, t.pool.last.Load()))
	case t.pool.free.TryAcquire(t.wanted - t.held):
		t.held = t.wanted
	default:
		t.stop(errGiveWay)
	}
	return context.Cause(ctx)
}

// collect frees the voxels of finished work, so that the next scan reuses their
// memory. Fresh memory costs more than decoding in a virtual machine, and the
// collector would wait until the heap had doubled. It is skipped where it would
// cost more than it saves, as in a program with many pointers to follow.
func (p *pool) collect() {
	scanned := []metrics.Sample{{Name: "/gc/scan/total:bytes"}}
	metrics.Read(scanned)
	const leastGain = 4 // bytes freed for each that is scanned, on two cores
	worthwhile := leastGain * int64(scanned[0].Value.Uint64()) * int64(runtime.GOMAXPROCS(0)+1) / 3
	p.collecting.Lock() // other work waits, or it would take fresh memory meanwhile
	defer p.collecting.Unlock()
	if p.dead.Load() > worthwhile {
		p.dead.Store(0)
		runtime.GC()
	}
}

func (p *pool) check(file string, size int64) error {
	const megabyte = 1 << 20
	if size <= p.size {
		return nil
	}
	return limits.Refusef(limits.ErrExceeded, "%s: by its header, reading it would take the study to %d MB of memory, and there are %d MB; "+
		"if the file is valid, give scanbench more memory, or state how much it has in SCANBENCH_MAX_MEMORY", file, size/megabyte, p.size/megabyte)
}

// wait is for a ticket that holds nothing.
func (t *ticket) wait(ctx context.Context, size int64) error {
	size = min(size, t.pool.size)
	if err := t.pool.free.Acquire(ctx, size); err != nil {
		return err
	}
	t.held = size
	return nil
}

func (t *ticket) release() {
	// The collector does not run before a large allocation, so the next study
	// would lie beside this one's remains.
	const large = 8 // an eighth of the pool
	if t.held > t.pool.size/large {
		debug.FreeOSMemory()
	}
	t.pool.free.Release(t.held)
	t.held = 0
}
