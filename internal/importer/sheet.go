package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// readSheet visits the rows of a CSV or TSV file.
func readSheet(path string, visit func(record) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	window := &window{r: decoded(file)}
	rows := csv.NewReader(window)
	if strings.HasSuffix(path, ".tsv") {
		rows.Comma = '\t'
	}
	var header []string
	for {
		window.move(rows.InputOffset())
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header == nil {
			header = cells
			continue
		}
		fields := map[string]any{}
		for i, name := range header {
			fields[name] = cells[i]
		}
		line, _ := rows.FieldPos(0)
		if err := visit(record{value: fields, place: fmt.Sprint("line ", line)}); err != nil {
			return err
		}
	}
}
