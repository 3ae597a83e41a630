package bench_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/internal/testenv/modeltest"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
)

// highBallCases have a lesion that the middle slice misses.
func highBallCases(t *testing.T, n int) []suite.Case {
	scan, mask := ballHead(t, 26)
	cases := pictureCases(n)
	for i := range cases {
		cases[i].Images, cases[i].Scan, cases[i].Mask = nil, scan, mask
	}
	return cases
}

func exploring(cfg bench.Config) bench.Config {
	cfg.Settings.Arms = []perception.Arm{perception.Image, perception.Explore}
	cfg.Settings.Slices = slicer.Options{Strategy: slicer.Middle, Count: 1, Size: 64}
	return cfg
}

// sweep looks ever higher, from the middle, until it sees the ball.
func sweep(prompt encode.Prompt) string {
	text := textOf(prompt)
	switch {
	case showsBall(prompt):
		return rightAnswer
	case !strings.Contains(text, `{"show"`) || strings.Contains(text, "No more images"):
		return wrongAnswer
	}
	return fmt.Sprintf(`{"show": [{"sequence": "flair", "plane": "axial", "at": %.2f}]}`, 0.45+0.08*float64(len(prompt.Images())))
}

func TestASweepFindsWhatTheMiddleSliceMissed(t *testing.T) {
	out := t.TempDir()
	summary := run(t, writeCases(t, highBallCases(t, 2)), out, exploring(using(&script{answer: sweep})))
	x := summary.Exploration
	if summary.Arms[perception.Image].PassAt1.Value != 0 || x.Gain.Value != 1 || x.FoundByLooking != 2 || x.Discoveries[record.Named] != 2 || x.Allowed != record.DefaultLooks {
		t.Fatal(asJSON(summary.Arms), asJSON(x))
	}
	if len(x.ByLooks) != 1 || x.ByLooks[0].Tokens < 3*summary.Arms[perception.Image].Tokens {
		t.Errorf("the tokens are not those of every call: %s", asJSON(x.ByLooks))
	}
	page := readFile(t, out, "report.html")
	for _, call := range lines[record.Call](t, out, "journal.jsonl") {
		for _, look := range call.Looks {
			if _, err := look.Picture.Load(out); err != nil || !strings.Contains(page, `id="`+look.Picture.File) {
				t.Errorf("%s is not in the folder and on the page: %v", look.Picture.Label, err)
			}
		}
	}
}

func TestWhatCameOfLooking(t *testing.T) {
	cases := writeCases(t, highBallCases(t, 1))
	for name, c := range map[string]struct {
		answer func(encode.Prompt) string
		status record.Status
		path   string
	}{
		"never asks": {func(encode.Prompt) string { return wrongAnswer }, record.OK, `{"looks":0,"discovery":"never_found"}`},
		"passes over": {func(p encode.Prompt) string {
			if len(p.Messages) > 1 {
				return wrongAnswer
			}
			return `{"show": [{"at": 0.1}, {"sequence": "PET", "at": 0.5}, {"at": 0.73}, {"at": 0.9}]}`
		}, record.OK, `{"looks":3,"corrections":1,"discovery":"found_and_passed_over","found_at":3}`},
		"never stops": {func(encode.Prompt) string { return `{"show": [{"sequence": "FLAIR", "at": 62}]}` },
			record.Unparsed, `{"looks":3,"corrections":3,"discovery":"never_found"}`},
	} {
		cfg, out := exploring(using(&script{answer: c.answer})), t.TempDir()
		cfg.Settings.Looks = 3
		run(t, cases, out, cfg)
		result := lines[record.Result](t, out, "results.jsonl")[1]
		if result.Status != c.status || *result.PassAt1 || asJSON(result.Path) != c.path {
			t.Errorf("%s: got %s", name, asJSON(result))
		}
	}
}

func TestAnExplorationResumesMergesAndBatches(t *testing.T) {
	cases := highBallCases(t, 2)
	path, calm, broken, batched := writeCases(t, cases), t.TempDir(), t.TempDir(), t.TempDir()
	server := modeltest.NewServer(t, sweep)
	cfg := exploring(served("openai/m", server.URL))
	cfg.Concurrency = 1
	run(t, path, calm, cfg)
	calls := server.Calls()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stopping := cfg
	stopping.Progress = func(p bench.Progress) {
		if p.Calls == 3 {
			interrupt()
		}
	}
	if summary, err := bench.Run(ctx, path, broken, stopping); !errors.Is(err, context.Canceled) || summary.Finished {
		t.Fatalf("got %v", err)
	}
	run(t, path, broken, cfg)
	if sameResults(t, calm, broken); server.Calls() != 2*calls {
		t.Errorf("%d calls, and %d with an interruption", calls, server.Calls()-calls)
	}

	merged := t.TempDir()
	var shards []string
	for i := range 2 {
		part := cfg
		part.Batch, part.Settings.Shard = true, suite.Shard{Index: i + 1, Count: 2}
		shards = append(shards, filepath.Join(batched, fmt.Sprint(i)))
		run(t, path, shards[i], part)
	}
	must(t, os.Remove(cases[0].Scan)) // from here on, the journal is enough
	_, err := bench.Merge(t.Context(), shards, merged)
	must(t, err)
	sameResults(t, calm, merged)
	want, _ := os.ReadDir(filepath.Join(calm, "images"))
	if got, _ := os.ReadDir(filepath.Join(merged, "images")); len(got) != len(want) {
		t.Errorf("%d images were merged, of %d", len(got), len(want))
	}
}

func TestADryRunBoundsAnExploration(t *testing.T) {
	cases := writeCases(t, highBallCases(t, 1))
	for _, plane := range []string{"axial", "coronal", "sagittal"} {
		cfg := exploring(using(&script{answer: func(encode.Prompt) string { return `{"show": [{"at": 0.4, "plane": "` + plane + `"}]}` }}))
		cfg.Settings.Arms, cfg.Settings.Looks = []perception.Arm{perception.Explore}, 3
		forecast, err := bench.DryRun(t.Context(), cases, "", cfg)
		must(t, err)
		spent := run(t, cases, t.TempDir(), cfg).Arms[perception.Explore].Tokens
		if forecast.Calls != 4 || forecast.Images != 1+2+3+4 || float64(forecast.InputTokens) < spent {
			t.Errorf("%s took %v tokens, against %s", plane, spent, asJSON(forecast))
		}
	}
}

func TestLooksWaitForTheScanAndPassThroughAReader(t *testing.T) {
	cases := highBallCases(t, 1)
	cases[0].Turns = []suite.Turn{{Text: "A scan is made.", Scan: true}}
	var invited []bool
	cfg := exploring(using(&script{answer: func(p encode.Prompt) string {
		invited = append(invited, strings.Contains(textOf(p), `{"show"`))
		return []string{`{"show": [{"at": 0.5}]}`, `{"show": [{"at": 7}]}`, `{"show": [{"at": 0.73}]}`, rightAnswer}[len(p.Messages)/2]
	}}))
	reader := &script{answer: func(encode.Prompt) string { return "A slice." }}
	cfg.Settings.Arms, cfg.Settings.Reader.Spec = []perception.Arm{perception.Explore}, "test/reader"
	cfg.Models["test/reader"] = reader
	summary := run(t, writeCases(t, cases), t.TempDir(), cfg)
	if !slices.Equal(invited, []bool{false, true, true, true}) || reader.calls.Load() != 2 || !summary.Finished || summary.Exploration.Looks.Value != 2 {
		t.Errorf("invited %v, with %d descriptions: %s", invited, reader.calls.Load(), asJSON(summary.Exploration))
	}
}

func TestAPreparedSuiteCannotBeExplored(t *testing.T) {
	cfg, first := exploring(using(&script{answer: sweep})), t.TempDir()
	cfg.Settings.Arms = []perception.Arm{perception.Image}
	cases := writeCases(t, highBallCases(t, 1))
	run(t, cases, first, cfg)
	cfg = exploring(cfg)
	if _, err := bench.Run(t.Context(), first, t.TempDir(), cfg); err == nil || !strings.Contains(err.Error(), "a prepared suite has no scans") {
		t.Errorf("got %v", err)
	}
	// The run itself can take up the arm, with any number of looks, and then keeps that number.
	cfg.Settings.Looks = 5
	if x := run(t, cases, first, cfg).Exploration; x.Allowed != 5 {
		t.Error(asJSON(x))
	}
	cfg.Settings.Looks = 6
	if _, err := bench.Run(t.Context(), cases, first, cfg); err == nil || !strings.Contains(err.Error(), "looks") {
		t.Errorf("got %v", err)
	}
}

func TestExplorationsWaitForMemory(t *testing.T) {
	cases := writeCases(t, highBallCases(t, 4))
	// mostAtOnce returns how many conversations were under way together.
	mostAtOnce := func(memory string) int {
		t.Setenv(limits.Memory.Env, memory)
		var mu sync.Mutex
		now, most := 0, 0
		cfg := exploring(using(&script{answer: func(prompt encode.Prompt) string {
			mu.Lock()
			if len(prompt.Messages) > 1 {
				defer mu.Unlock()
				now--
				return wrongAnswer
			}
			now++
			most = max(most, now)
			mu.Unlock()
			time.Sleep(300 * time.Millisecond) // room for the others to start, if they may
			return `{"show": [{"at": 0.1}]}`
		}}))
		cfg.Settings.Arms, cfg.Settings.Repeats, cfg.Concurrency = []perception.Arm{perception.Explore}, 2, 8
		summary := run(t, cases, t.TempDir(), cfg)
		if !summary.Finished || summary.Exploration.Looks.Value != 1 {
			t.Errorf("with %q: %s", memory, asJSON(summary.Exploration))
		}
		return most
	}
	const roomForOne = "300000" // a scan and its mask are given 230,400 bytes
	if tight, ample := mostAtOnce(roomForOne), mostAtOnce(""); tight != 1 || ample < 2 {
		t.Errorf("%d at once in room for one, and %d without a limit", tight, ample)
	}
}
