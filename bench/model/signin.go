package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/scanbench/scanbench/internal/lazy"
)

// bearer is the header whose value is "Bearer" and a token.
const bearer = "Authorization"

// A keySource is a variable that may hold a key, and the header that carries it.
type keySource struct{ variable, header string }

// findKey returns the first key that is set. Without one, it returns the source to suggest.
func findKey(sources []keySource) (string, keySource) {
	for _, source := range sources {
		key := strings.TrimSpace(os.Getenv(source.variable))
		if key != "" {
			return key, source
		}
	}
	return "", sources[0]
}

func (k keySource) set(header http.Header, key string) {
	if k.header == bearer {
		key = "Bearer " + key
	}
	header.Set(k.header, key)
}

func unprintable(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// A SignIn is what a server wants beside a key, or in place of one: a token
// that a command prints, and further headers. Several clients may share one.
// It keeps its tokens in memory alone.
type SignIn struct {
	argv   []string // empty without a command
	header http.Header

	running chan struct{} // holds a value while the command runs

	mu     sync.Mutex
	tokens []string // the latest few, of which the last is in use
}

const (
	tokensKept   = 16 // a call in flight may still be quoted an older one
	tokenTimeout = 2 * time.Minute
	longestToken = 64 << 10
)

var headerName = lazy.Regexp(`^[\w.-]+$`)

// NewSignIn checks a token command, which may be empty, and headers of the form
// "Name: value". The command runs without a shell, before the first request and
// again whenever the server turns its token down.
func NewSignIn(tokenCommand string, headers []string) (*SignIn, error) {
	s := &SignIn{header: http.Header{}, running: make(chan struct{}, 1)}
	for i, line := range headers {
		name, value, _ := strings.Cut(line, ":")
		name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch {
		case !headerName().MatchString(name) || value == "" || unprintable(value):
			return nil, fmt.Errorf("header %d is not one line of ASCII like 'Name: value'", i+1) // not quoted: it may hold a key
		case slices.Contains([]string{"Host", "Content-Length", "Content-Type", "Transfer-Encoding"}, name):
			return nil, fmt.Errorf("the header %s follows from the request, and cannot be set", name)
		case name == bearer && tokenCommand != "":
			return nil, errors.New("a token command sets the Authorization header; give one or the other")
		}
		s.header.Add(name, value)
	}
	if tokenCommand == "" {
		return s, nil
	}
	var err error
	s.argv, err = findCommand(tokenCommand)
	if err != nil {
		return nil, fmt.Errorf("the token command: %w", err)
	}
	return s, nil
}

func (s *SignIn) hasCommand() bool { return s != nil && len(s.argv) > 0 }

// headerSecrets returns the values of the headers that may be keys. Plain words
// under a plain name, such as a department, are not.
func (s *SignIn) headerSecrets() []string {
	var values []string
	for name, all := range s.header {
		for _, value := range all {
			if secretName(name) || strings.ContainsAny(value, "0123456789") || looksLikeKey(value) {
				values = append(values, value, value[strings.LastIndexAny(value, " =")+1:])
			}
		}
	}
	return values
}

// routing returns the headers that may choose what answers, for the cache's key.
func (s *SignIn) routing() string {
	if s == nil {
		return ""
	}
	var text strings.Builder
	_ = s.header.WriteSubset(&text, map[string]bool{bearer: true, "Api-Key": true, "X-Api-Key": true, "X-Goog-Api-Key": true}) // a Builder cannot fail
	return text.String()
}

func (s *SignIn) issued() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tokens)
}

// token returns a token other than stale, if the command has one. Of many calls
// that find the same token stale, one runs the command.
func (s *SignIn) token(ctx context.Context, stale string) (string, error) {
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	issued := s.issued()
	if len(issued) > 0 && issued[len(issued)-1] != stale {
		return issued[len(issued)-1], nil
	}
	token, err := s.run(ctx)
	switch {
	case err != nil && len(issued) > 0: // it has worked, so it may again
		return "", failuref(fault, "%v", err)
	case err != nil:
		return "", failuref(fatal, "%v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens = append(issued[max(len(issued)-tokensKept, 0):], token)
	return token, nil
}

// run quotes nothing that the command prints, any of which may be a secret.
func (s *SignIn) run(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	var output tokenBuffer
	cmd := exec.CommandContext(ctx, s.argv[0], s.argv[1:]...)
	cmd.Stdout, cmd.WaitDelay = &output, time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) { // a helper that it leaves running is no fault
		return "", fmt.Errorf("the token command failed (%w); run it yourself to see why", err)
	}
	token := strings.TrimPrefix(string(bytes.TrimSpace(output)), "Bearer ")
	if token == "" || strings.Contains(token, " ") || unprintable(token) {
		return "", errors.New("the token command did not print one token; it must print that and nothing else")
	}
	return token, nil
}

type tokenBuffer []byte

func (b *tokenBuffer) Write(data []byte) (int, error) {
	if len(*b)+len(data) > longestToken {
		return 0, errors.New("it prints too much")
	}
	*b = append(*b, data...)
	return len(data), nil
}
