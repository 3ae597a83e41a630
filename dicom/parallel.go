package dicom

import (
	"context"
	"sync"
	"sync/atomic"
)

// parallel calls do for 0 to n−1 on up to workers goroutines, until a call
// fails. It returns the error of the lowest index, so that a run is repeatable.
func parallel(ctx context.Context, workers, n int, do func(i int) error) error {
	var (
		next   atomic.Int64
		failed atomic.Bool
		group  sync.WaitGroup
	)
	errs := make([]error, n)
	work := func() {
		for !failed.Load() && ctx.Err() == nil {
			i := int(next.Add(1) - 1)
			if i >= n {
				return
			}
			errs[i] = do(i)
			if errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	for range min(workers, n) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
