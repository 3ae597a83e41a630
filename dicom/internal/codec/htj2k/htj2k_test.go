package htj2k

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

// The program reads part 1 as well, so the streams of that decoder serve here.
func stream(t *testing.T, name string) []byte {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("..", "jpeg2000", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return src
}

var plain = codec.Shape{Width: 33, Height: 21, Components: 1}

// install puts a script in place of the program, and checks at the end of the
// test that no temporary file is left.
func install(t *testing.T, script string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	bin, tmp := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("TMPDIR", tmp)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func expectError(t *testing.T, src []byte, shape codec.Shape, kind error, message string) {
	t.Helper()
	_, err := Decode(make([]uint16, shape.Samples()), src, shape)
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, want %v with %q", err, kind, message)
	}
}

func TestWithoutTheProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	src := stream(t, "plain.j2k")
	expectError(t, src, plain, codec.ErrUnsupported, "libopenjp2-tools")
	// These are refused before the program is looked for.
	expectError(t, src, codec.Shape{Width: 21, Height: 33, Components: 1}, codec.ErrCorrupt, "DICOM header")
	expectError(t, src[:len(src)/2], plain, codec.ErrCorrupt, "cut short")
	expectError(t, stream(t, "chroma.j2k"), codec.Shape{Width: 18, Height: 14, Components: 3}, codec.ErrUnsupported, "subsampled")
}

func TestProgramFails(t *testing.T) {
	for script, message := range map[string]string{
		`echo "[INFO] a"; echo "[ERROR] bad block"; exit 1`: `"bad block"`,
		`exit 3`:            "exit status 3",
		`exit 0`:            "no picture",
		`printf abc > "$4"`: "wrote 3 bytes",
	} {
		t.Run(message, func(t *testing.T) {
			install(t, script)
			expectError(t, stream(t, "plain.j2k"), plain, codec.ErrCorrupt, message)
		})
	}
}

func TestProgramHangs(t *testing.T) {
	install(t, "exec sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := decompress(ctx, nil); err == nil || !strings.Contains(err.Error(), "in time") {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestInterleave(t *testing.T) {
	dst := make([]uint16, 4)
	err := interleave(dst, []byte{1, 0, 0xFF, 0x0F, 0, 8, 0xFF, 7}, 2, codec.Info{Precision: 12, Signed: true})
	if want := []uint16{1, 0xF800, 0xFFFF, 0x07FF}; err != nil || !slices.Equal(dst, want) {
		t.Errorf("got %x, %v; want %x", dst, err, want)
	}
}
