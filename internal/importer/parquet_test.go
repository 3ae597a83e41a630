package importer

import (
	"bytes"
	"os"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

func fixture(tb testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func parquetRows(data []byte) (rows []any, err error) {
	err = readParquet(bytes.NewReader(data), int64(len(data)), func(r record) error {
		if rows = append(rows, r.value); len(rows) > 1000 {
			return errEnough
		}
		return nil
	})
	return rows, err
}

// The files and the expected rows come from testdata/make_parquet.py.
func TestParquetAgreesWithPyArrow(t *testing.T) {
	want, _ := parseJSON(fixture(t, "rows.json"))
	for _, name := range []string{"snappy.parquet", "zstd.parquet"} {
		got, err := parquetRows(fixture(t, name))
		if diff := cmp.Diff(want, any(got)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestNOVA(t *testing.T) {
	within(t, "data/nova.parquet", string(fixture(t, "snappy.parquet")), "images/case1_1.png", aPNG, "images/case1_2.png", aPNG)
	cases, report := imported(t, Options{Format: "nova"}, "data/nova.parquet")
	if len(cases) != 3 || cases[0].Patient == "" || cases[0].Patient != cases[1].Patient || report.Missing.Count != 1 || report.Unanswered != 1 {
		t.Fatalf("%d cases, %+v", len(cases), report)
	}
	cases[0].Patient = ""
	wantCases(t, cases[:1], `{"id": "case1_1", "images": ["../images/case1_1.png"], "history": "Fever.", "findings": "A ring.", "task": "diagnosis", "protocol": "neural-medbench", "diagnosis": "Abscess", "tags": {"source": "nova", "specialty": "neuroradiology"}}`)
}

func TestParquetPicturesAndMaps(t *testing.T) {
	type picture struct {
		Bytes []byte `parquet:"bytes"`
		Path  string `parquet:"path"`
	}
	type row struct {
		Images  []picture         `parquet:"images,list"`
		Options map[string]string `parquet:"options"`
		Answer  string            `parquet:"answer"`
	}
	within(t)
	rows := []row{{[]picture{{[]byte(aPNG), "glioma.jpg"}, {[]byte(aJPEG), ""}}, map[string]string{"A": "yes", "B": "no"}, "No"}}
	if err := parquet.WriteFile("t.parquet", rows); err != nil {
		t.Fatal(err)
	}
	cases, _ := imported(t, Options{Format: "table"}, "t.parquet")
	wantCases(t, cases, `{"id": "t-1", "images": ["$PNG", "$JPEG"], "task": "choice", "options": {"A": "yes", "B": "no"}, "answer": "B"}`)
}

func FuzzParquet(f *testing.F) {
	f.Add(fixture(f, "snappy.parquet"))
	f.Add(fixture(f, "zstd.parquet"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _ = parquetRows(data)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<30 {
			t.Errorf("%d bytes allocated for a file of %d", spent, len(data))
		}
	})
}
