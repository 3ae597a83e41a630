//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/output"
	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/internal/testenv/modeltest"
)

const inFlight = 4

// A victim is a run of 100 cases, with 300 calls, whose server can be watched.
type victim struct {
	*modeltest.Server
	cases  string
	called chan struct{}
	paused atomic.Bool
}

func newVictim(t *testing.T) *victim {
	v := &victim{called: make(chan struct{}, 1<<12)}
	v.Server = modeltest.NewServer(t, func(p encode.Prompt) string {
		if v.called <- struct{}{}; v.paused.Load() {
			time.Sleep(5 * time.Millisecond)
		}
		return []string{"Glioblastoma", "Brain abscess"}[len(p.Messages[0].Parts[0].Text)%2]
	})
	cases := make([]suite.Case, 100)
	for i := range cases {
		cases[i] = suite.Case{
			ID: fmt.Sprint(i), History: fmt.Sprintf("Headache for %d days.", i), Findings: "A mass.", Diagnosis: "glioblastoma",
			Images: []string{filepath.Join(testenv.Root(), "examples", "pictures", "2.png")},
		}
	}
	v.cases = casesFile(t, t.TempDir(), cases...)
	return v
}

func (v *victim) args(out string, more ...string) []string {
	return append([]string{"run", v.cases, "--model", "openai/m", "--base-url", v.URL, "--no-cache", "--concurrency", fmt.Sprint(inFlight), "--out", out}, more...)
}

// strike starts a run, and sends it a signal a moment after it has made some calls.
func (v *victim) strike(t *testing.T, args []string, calls int, moment time.Duration, signal os.Signal) *os.ProcessState {
	for len(v.called) > 0 {
		<-v.called
	}
	v.paused.Store(true)
	defer v.paused.Store(false)
	cmd := process(t, args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for range calls {
		select {
		case <-v.called:
		case <-ended:
			return cmd.ProcessState
		}
	}
	time.Sleep(moment)
	_ = cmd.Process.Signal(signal) // it may just have ended
	<-ended
	return cmd.ProcessState
}

// calm returns the folder of a run that nothing disturbed.
func (v *victim) calm(t *testing.T) string {
	out := t.TempDir()
	succeed(t, v.args(out)...)
	return out
}

func sameRun(t *testing.T, a, b string) {
	t.Helper()
	for _, name := range []string{"results.jsonl", "attribution.jsonl", "summary.json", "cases.jsonl"} {
		if contents(t, a, name) != contents(t, b, name) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestTwentyKillsRepeatOnlyCallsInFlight(t *testing.T) {
	v, out := newVictim(t), t.TempDir()
	random := rand.New(rand.NewPCG(20, 9))
	for kill := range 20 {
		v.strike(t, v.args(out), random.IntN(10), time.Duration(random.IntN(8000))*time.Microsecond, os.Kill)
		journal, _ := os.ReadFile(filepath.Join(out, "journal.jsonl"))
		if lost := v.Calls() - strings.Count(string(journal), "\n"); lost > inFlight*(kill+1) {
			t.Fatalf("%d replies lost in %d kills", lost, kill+1)
		}
	}
	succeed(t, v.args(out)...)
	if lines := strings.Count(contents(t, out, "journal.jsonl"), "\n"); lines != 300 || v.Calls() > 300+20*inFlight {
		t.Errorf("%d lines in the journal, %d calls", lines, v.Calls())
	}
	sameRun(t, out, v.calm(t))
	for _, folder := range []string{".", "images"} {
		left, err := filepath.Glob(filepath.Join(out, folder, "*"+output.TempSuffix))
		if err != nil || len(left) > 0 {
			t.Errorf("%v were left: %v", left, err)
		}
	}
}

func TestAnInterruptLosesNothing(t *testing.T) {
	v, out := newVictim(t), t.TempDir()
	if state := v.strike(t, v.args(out), 20, 0, os.Interrupt); state.ExitCode() != exitInterrupted || summaryOf(t, out).Finished {
		t.Errorf("it ended with %v", state)
	}
	if succeed(t, v.args(out)...); v.Calls() != 300 {
		t.Errorf("%d calls", v.Calls())
	}
}

func TestAKilledShardResumesAndMerges(t *testing.T) {
	v, dir := newVictim(t), t.TempDir()
	shard := func(i int) []string { return v.args(filepath.Join(dir, "{shard}"), "--shard", fmt.Sprint(i, "/4")) }
	v.strike(t, shard(2), 10, 0, os.Kill)
	merge := []string{"merge", "--out", filepath.Join(dir, "merged"), filepath.Join(dir, "2")}
	for _, i := range []int{1, 3, 4} {
		succeed(t, shard(i)...)
		merge = append(merge, filepath.Join(dir, fmt.Sprint(i)))
	}
	if got := scanbench(t, merge...); got.code != exitFailed || !strings.Contains(got.stderr, "(shard 2/4) is unfinished") {
		t.Errorf("got %+v", got)
	}
	succeed(t, shard(2)...)
	succeed(t, merge...)
	sameRun(t, filepath.Join(dir, "merged"), v.calm(t))
}

// A limit on the size of a file stands in for a disk that fills up.
func TestAFullDiskIsClearAndTheRunResumes(t *testing.T) {
	v, out := newVictim(t), t.TempDir()
	run := process(t, v.args(out)...)
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 160; exec "$@"`, "sh"}, run.Args...)...)
	limited.Env = run.Env
	if text, _ := limited.CombinedOutput(); limited.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(text), "the disk is full") {
		t.Fatalf("%v: %s", limited.ProcessState, text)
	}
	if succeed(t, v.args(out)...); v.Calls() > 300+inFlight {
		t.Errorf("%d calls", v.Calls())
	}
	sameRun(t, out, v.calm(t))
}
