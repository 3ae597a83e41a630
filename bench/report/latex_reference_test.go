//go:build reference

package report_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
)

func TestReferenceLaTeXSetsEveryTable(t *testing.T) {
	pdflatex := testenv.Tool(t, "pdflatex")
	cases, dir := pictureCases(6), t.TempDir()
	for i := range cases {
		cases[i].Tags = map[string]string{"site": fmt.Sprint(`[*\nosuchmacro{#$%&~_^}|<é ≥ `, i%2)}
	}
	finished(t, writeCases(t, cases), dir, using("m", guesser(right, wrong)))
	paper := `\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}`
	for name := range reportFiles(t, dir) {
		switch filepath.Ext(name) {
		case ".tex":
			paper += `\input{` + name + "}\\par\n"
		case ".pdf":
			paper += `\noindent\includegraphics[width=\linewidth]{` + name + "}\\par\n"
		}
	}
	must(t, os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(paper+`\end{document}`), 0o666))
	cmd := exec.CommandContext(t.Context(), pdflatex, "-halt-on-error", "-interaction=nonstopmode", "paper.tex")
	cmd.Dir = dir
	if log, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(log), "Overfull") || !strings.Contains(string(log), "groups.tex") {
		t.Errorf("%v\n%s", err, log)
	}
}
