package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	commit = "0123456789abcdef0123456789abcdef01234567"
	secret = "hf_secret"
	config = "{}\n"
	// What "git hash-object" prints for config.
	configHash = "0967ef424bce6791893e9a57bb952f80fd536e93"
)

var (
	large     = strings.Repeat("0123456789", 60_000)
	largeHash = fmt.Sprintf("%x", sha256.Sum256([]byte(large)))
)

// A fakeHub serves owner/model on loopback. As on the real one, a short name
// redirects to the full one, and a large file to another host.
type fakeHub struct {
	cache        string
	hub, content *httptest.Server
	// before may answer a request to either server, and then returns true.
	before func(w http.ResponseWriter, r *http.Request) bool

	mu       sync.Mutex
	requests []*http.Request
}

func newHub(t *testing.T, before func(http.ResponseWriter, *http.Request) bool) *fakeHub {
	h := &fakeHub{cache: t.TempDir(), before: before}
	h.content = h.serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(large))
	})
	h.hub = h.serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/model/") {
			http.Redirect(w, r, "/owner"+r.URL.Path, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		switch path.Base(r.URL.Path) {
		case "config.json":
			w.Header().Set("Etag", `W/"`+configHash+`"`)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(config))
		case "large":
			w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(nil))) // the pointer's, which is not the file's
			w.Header().Set("X-Linked-Etag", `"`+largeHash+`"`)
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(large)))
			http.Redirect(w, r, h.content.URL+"/bytes?signature=signed", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	clearSettings(t)
	t.Setenv("HF_HUB_CACHE", h.cache)
	t.Setenv("HF_ENDPOINT", h.hub.URL)
	t.Setenv("HF_TOKEN", secret)
	return h
}

func clearSettings(t *testing.T) (home string) {
	for _, name := range strings.Fields("HF_HOME HF_HUB_CACHE HUGGINGFACE_HUB_CACHE XDG_CACHE_HOME HF_TOKEN HF_TOKEN_PATH HF_HUB_OFFLINE") {
		t.Setenv(name, "")
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func (h *fakeHub) serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests = append(h.requests, r)
		h.mu.Unlock()
		if h.before == nil || !h.before(w, r) {
			handler(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func (h *fakeHub) seen() []*http.Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.requests
}

// breakOff promises the rest of the large file, from the offset asked for, and sends only count bytes.
func breakOff(w http.ResponseWriter, r *http.Request, count int) {
	from, _ := strconv.Atoi(strings.Trim(r.Header.Get("Range"), "bytes=-"))
	w.Header().Set("Content-Length", strconv.Itoa(len(large)-from))
	if from > 0 {
		w.WriteHeader(http.StatusPartialContent)
	}
	fmt.Fprint(w, large[from:min(from+count, len(large))])
	w.(http.Flusher).Flush()
}
