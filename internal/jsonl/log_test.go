package jsonl

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever a crash left in the file, its whole lines stay and a new one reads back.
func FuzzOpenLog(f *testing.F) {
	for _, seed := range []string{"", "{}\n", "{}\n{\"torn", "\n\n\x00\x00", strings.Repeat("x", 70<<10) + "\n1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		log, err := OpenLog(path, true, func(line []byte, at Span) error {
			if !bytes.Equal(line, data[at.Offset:at.Offset+at.Length]) {
				t.Errorf("the line at %+v is %q", at, line)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		at, err := log.Append("<new>")
		if err != nil || log.Get(at, &got) != nil || got != "<new>" || log.Close() != nil {
			t.Fatalf("read back %q, error %v", got, err)
		}
		want := string(data[:bytes.LastIndexByte(data, '\n')+1]) + "\"<new>\"\n"
		if after, _ := os.ReadFile(path); string(after) != want {
			t.Errorf("the file holds %q, want %q", after, want)
		}
	})
}
