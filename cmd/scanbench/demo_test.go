package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/perception"
)

// installed is a folder with the real binary and its demo, which tests share.
var installed string

var install = sync.OnceValues(func() (printed []byte, err error) {
	if installed, err = os.MkdirTemp("", "scanbench-test-"); err != nil {
		return nil, err
	}
	if printed, err = exec.Command("go", "build", "-o", installed, ".").CombinedOutput(); err != nil {
		return printed, err
	}
	return exec.Command(filepath.Join(installed, "scanbench"), "demo", "--out", filepath.Join(installed, "demo")).CombinedOutput()
})

// demo returns the demo's run folder, and what it printed.
func demo(t *testing.T) (dir, printed string) {
	t.Helper()
	testenv.Tool(t, "go")
	text, err := install()
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return filepath.Join(installed, "demo"), string(text)
}

func TestTheDemoScoresAndSaysWhatItIs(t *testing.T) {
	dir, printed := demo(t)
	summary := summaryOf(t, dir)
	if image := summary.Arms[perception.Image]; image.N != demoHeads || image.PassAt1.Value <= summary.Arms[perception.Blind].PassAt1.Value || summary.Attribution.N == 0 {
		t.Errorf("the demo printed:\n%s", printed)
	}
	for _, text := range []string{printed, contents(t, dir, "report.html")} {
		if !strings.Contains(text, "cases are synthetic") || !strings.Contains(text, "classical baseline") {
			t.Errorf("the heads or the reader are not named in:\n%.2000s", text)
		}
	}
}
