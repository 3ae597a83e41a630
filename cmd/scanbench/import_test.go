package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestImportExitCodes(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"stubs.json": `[{"case_id": "a", "text": "Falls."}, {"case_id": "b", "text": ""}]`,
		"bad.jsonl":  "{\"history\": \"Falls.\", \"image\": \"gone.png\"}\n{",
	} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		args   string
		code   int
		stderr string
	}{
		{"neural-medbench stubs.json", 0, "skipped 1: the record is an empty stub (first: stubs.json, record 2)"},
		{"table bad.jsonl", 3, "missing pictures: 1 (first: gone.png)"},
		{"medr-bench stubs.json", 1, "holds no case in the format medr-bench"},
		{"nova absent.parquet", 1, "absent.parquet: "},
		{"clinmm stubs.json", 2, "choose from medpix"},
		{"table bad.jsonl --map histroy=x", 2, `no field "histroy"`},
		{"table bad.jsonl --set task=guess", 2, "the task is not one of"},
		{"nova bad.jsonl --map id=x", 2, "only the format table"},
	} {
		got := scanbench(t, strings.Fields("import --out suite "+test.args)...)
		if got.code != test.code || !strings.Contains(got.stderr, test.stderr) {
			t.Errorf("%s: %+v", test.args, got)
		}
		if test.code == 0 && got.stdout != filepath.Join("suite", "cases.jsonl")+"\n" {
			t.Errorf("%s printed %q", test.args, got.stdout)
		}
	}
}
