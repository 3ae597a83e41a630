// Package testenv finds what tests need from outside the repository.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Data returns a path under $SCANBENCH_DATA (default ../shared/data), and skips
// the test where it is absent.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	dir := cmp.Or(os.Getenv("SCANBENCH_DATA"), filepath.Join(Root(), "..", "shared", "data"))
	path := filepath.Join(dir, filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no third-party data at %s; set SCANBENCH_DATA", path)
	}
	return path
}

// Tool returns the path of a program, and skips the test where it is absent.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	return path
}

// Python returns $SCANBENCH_PYTHON (default python3), and skips the test unless
// it has every module named.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	python := Tool(t, cmp.Or(os.Getenv("SCANBENCH_PYTHON"), "python3"))
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
	for _, module := range modules {
		if exec.CommandContext(t.Context(), python, "-c", probe, module).Run() != nil {
			t.Skipf("%s has no module %s", python, module)
		}
	}
	return python
}
