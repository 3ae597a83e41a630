package main

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/scanbench/scanbench/internal/testenv"
)

// A tab drives a page in headless Chromium. Its test fails if the page writes to
// the console, or asks for anything but a local file.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu    sync.Mutex
	files []string // that the page has asked for
}

func newTab(t *testing.T) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox
		chromedp.StartTimeout(time.Minute), chromedp.WindowSize(1280, 900))
	ctx, expire := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var watchers sync.WaitGroup
	t.Cleanup(func() { closeTab(); release(); expire(); watchers.Wait() })
	b := &tab{t: t, ctx: ctx}
	b.do()

	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil {
				t.Errorf("the console has: %.300s", message)
			}
		}
	})
	watchers.Go(func() {
		for event, err := range requests {
			if err != nil {
				return
			}
			switch scheme, _, _ := strings.Cut(event.Request.URL, ":"); scheme {
			case "data", "blob":
			case "file":
				b.mu.Lock()
				b.files = append(b.files, event.Request.URL)
				b.mu.Unlock()
			default:
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// open loads the report in a folder afresh, at a fragment such as "#case=c1".
func (b *tab) open(dir, fragment string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"))
	b.mu.Lock()
	b.files = nil
	b.mu.Unlock()
	page := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, "report.html")), "/")}
	b.do(chromedp.Navigate(page.String() + fragment))
}

// requested returns how many files the page has asked for, itself included.
func (b *tab) requested() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.files)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// expect waits for a JavaScript expression to give a text. In it, $ and $$ select
// one element and all of them.
func (b *tab) expect(expression, want string) {
	b.t.Helper()
	script := "((($, $$) => String(" + expression + "))((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)]))"
	var got string
	var err error
	for range 400 {
		if got, err = chromedp.Run(b.ctx, chromedp.Evaluate[string](script)); err == nil && got == want {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	b.t.Fatalf("%s is %.300q, want %q (%v)", expression, got, want, err)
}

// downloadLabels clicks the page's button, and returns the path of the file.
func (b *tab) downloadLabels() string {
	b.t.Helper()
	dir := b.t.TempDir()
	progress := chromedp.BrowserEvents(b.ctx, browser.DownloadProgress)
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	}); err != nil {
		b.t.Fatal(err)
	}
	b.click("#download")
	for event, err := range progress {
		if err != nil {
			b.t.Fatal(err)
		}
		if event.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	return filepath.Join(dir, "labels.csv")
}
