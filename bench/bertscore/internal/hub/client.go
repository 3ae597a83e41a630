package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	maxRedirects = 10
	attempts     = 4
)

// A client speaks to the hub.
type client struct {
	endpoint *url.URL
	token    string
	patience time.Duration // how long a server may stay silent
	pause    time.Duration // before the first retry
}

func newClient(home string) (*client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not an address; set it to one such as https://huggingface.co")
	}
	token := os.Getenv("HF_TOKEN")
	if token == "" {
		saved, _ := os.ReadFile(cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(home, "token"))) // left by "hf auth login", if at all
		token = string(saved)
	}
	seconds, _ := strconv.ParseUint(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 31)
	return &client{endpoint, strings.TrimSpace(token), time.Duration(cmp.Or(seconds, 60)) * time.Second, 250 * time.Millisecond}, nil
}

// RoundTrip adds the token to requests for the hub itself, and to no others:
// large files are redirected to a content network.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.token != "" && c.isHub(request.URL) {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c *client) isHub(u *url.URL) bool {
	return u.Scheme == c.endpoint.Scheme && u.Host == c.endpoint.Host
}

// A remoteFile is what the hub says of a file.
type remoteFile struct {
	url          string
	commit, hash string
	size         int64
}

func (c *client) describe(ctx context.Context, name, revision, file string) (remote remoteFile, err error) {
	remote.url = c.endpoint.JoinPath(name, "resolve", revision, file).String()
	err = c.retry(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, c.patience)
		defer cancel()
		response, err := c.send(ctx, http.MethodHead, remote.url, 0)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		header := response.Header
		remote.commit = header.Get("X-Repo-Commit")
		remote.hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
		remote.size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
		if err != nil || remote.size < 0 || !validHash.MatchString(remote.commit) || !validHash.MatchString(remote.hash) {
			return fmt.Errorf("%s gave no commit, checksum and size for %s; check that HF_ENDPOINT is a Hugging Face hub", c.endpoint.Host, file)
		}
		return nil
	})
	return remote, err
}

// send makes one request, for the bytes from offset on.
func (c *client) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "scanbench")
	request.Header.Set("Accept-Encoding", "identity")
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	follow := func(next *http.Request, via []*http.Request) error {
		// The redirect to a large file itself carries the file's description.
		if method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
			return http.ErrUseLastResponse
		}
		if len(via) >= maxRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}
	response, err := (&http.Client{Transport: c, CheckRedirect: follow}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The address is left out, since a redirect's is signed.
		return nil, temporary{fmt.Errorf("cannot reach %s: %w; check the network, or give a folder", c.endpoint.Host, failure.Err)}
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusBadRequest {
		response.Body.Close()
		return nil, c.refusal(response)
	}
	return response, nil
}

// refusal explains a status. It quotes nothing from the server, which might echo the token.
func (c *client) refusal(response *http.Response) error {
	code := response.StatusCode
	answer := fmt.Sprintf("%s answered %d %s", c.endpoint.Host, code, http.StatusText(code))
	switch {
	case code == http.StatusNotFound && response.Request.Method == http.MethodHead:
		return fs.ErrNotExist
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%s; check the name, and set HF_TOKEN if the model is private or gated", answer)
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return temporary{fmt.Errorf("%s; try again later", answer)}
	}
	return errors.New(answer)
}

// A temporary error is worth another attempt.
type temporary struct{ error }

func (c *client) retry(ctx context.Context, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if _, again := err.(temporary); !again || attempt == attempts { //nolint:errorlint // never wrapped
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.pause << (attempt - 1)):
		}
	}
}
