version: "2"
run:
  build-tags: [reference, live, slurm]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, revive, unconvert, usestdlibvars]
  settings:
    misspell:
      mode: restricted
    errcheck:
      # Printing to a terminal or a buffer, and closing what was only read.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (*github.com/scanbench/scanbench/bench/record.Run).Close
        - (*github.com/scanbench/scanbench/study.Study).Close
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: indent-error-flow
        - name: unused-parameter
formatters:
  enable: [gofmt]
