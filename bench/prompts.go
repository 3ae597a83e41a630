package bench

import (
	"maps"
	"slices"

	"github.com/scanbench/scanbench/bench/internal/prompts"
	"github.com/scanbench/scanbench/internal/output"
)

// WritePrompts writes the templates of every prompt into dir. Edit them, and
// name the folder in Grading.Prompts. A file that has been edited is not replaced.
func WritePrompts(dir string) error {
	folder, err := output.OpenFolder(dir)
	if err != nil {
		return err
	}
	texts := prompts.Builtin()
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if err := folder.Write(name, output.Bytes([]byte(texts[name]))); err != nil {
			return err
		}
	}
	return folder.Close()
}
