package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/internal/cell"
)

func writeResults(w io.Writer, run *record.Run) error {
	sheet := csv.NewWriter(w)
	if err := sheet.Write([]string{"case", "arm", "repeat", "status", "match", "answers"}); err != nil {
		return err
	}
	for r, err := range run.Results() {
		if err != nil {
			return err
		}
		match := ""
		if r.Match != nil {
			match = string(*r.Match)
		}
		row := []string{r.Case, string(r.Arm), strconv.Itoa(r.Repeat), string(r.Status), match, strings.Join(r.Answers, "; ")}
		for i := range row {
			row[i] = cell.Safe(row[i])
		}
		if err := sheet.Write(row); err != nil {
			return err
		}
	}
	sheet.Flush()
	return sheet.Error()
}
