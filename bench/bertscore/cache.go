package bertscore

import (
	"runtime"
	"slices"
	"sync"
)

// A cache keeps the embeddings used last, since one reference is usually
// compared with several candidates in a row. Each takes at most 2 MB.
type cache struct {
	mu      sync.Mutex
	entries []*embedding // the latest first
}

func (c *cache) get(text string) *embedding {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, e := range c.entries {
		if e.text == text {
			c.entries = slices.Insert(slices.Delete(c.entries, i, i+1), 0, e)
			return e
		}
	}
	return nil
}

func (c *cache) put(e *embedding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	keep := min(len(c.entries), 8*runtime.GOMAXPROCS(0))
	c.entries = slices.Insert(c.entries[:keep], 0, e)
}
