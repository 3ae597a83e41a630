package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/scanbench/scanbench/internal/output"
)

// A Span is where a line lies in a Log.
type Span struct {
	Offset, Length int64
}

// A Log is a file that only grows. It is safe for concurrent use.
type Log struct {
	path   string
	file   *os.File // nil for a missing file that was opened for reading
	mu     sync.Mutex
	size   int64
	dirty  bool
	synced time.Time
}

// OpenLog calls visit on every whole line of the file. A last line without its
// newline was torn by a crash: it is passed over and, if the log is writable,
// cut off. An error from visit is reported with the line's number.
func OpenLog(path string, writable bool, visit func(line []byte, at Span) error) (*Log, error) {
	flag := os.O_RDONLY
	if writable {
		flag = os.O_RDWR | os.O_CREATE
	}
	file, err := os.OpenFile(path, flag, 0o666)
	if !writable && errors.Is(err, fs.ErrNotExist) {
		return &Log{path: path}, nil
	}
	if err != nil {
		return nil, err
	}
	log := &Log{path: path, file: file, synced: time.Now()}
	torn, err := log.scan(visit)
	if err == nil && torn && writable {
		err = output.Explain(path, file.Truncate(log.size))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return log, nil
}

func (l *Log) scan(visit func([]byte, Span) error) (torn bool, err error) {
	reader := bufio.NewReaderSize(l.file, 64<<10)
	for number := 1; ; number++ {
		line, err := nextLine(reader)
		if errors.Is(err, io.EOF) {
			return len(line) > 0, nil
		}
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			err = visit(line, Span{l.size, int64(len(line))})
		}
		if err != nil {
			return false, fmt.Errorf("%s: line %d: %w", l.path, number, err)
		}
		l.size += int64(len(line))
	}
}

// Append adds value as a line. It survives a kill at once, and a power cut
// within about a second.
func (l *Log) Append(value any) (Span, error) {
	var line bytes.Buffer
	if err := Write(&line, value); err != nil {
		return Span{}, err
	}
	l.mu.Lock()
	at := Span{l.size, int64(line.Len())}
	if _, err := l.file.WriteAt(line.Bytes(), at.Offset); err != nil {
		_ = l.file.Truncate(l.size) // if this fails too, the next OpenLog cuts the torn line
		l.mu.Unlock()
		return Span{}, output.Explain(l.path, err)
	}
	l.size += at.Length
	l.dirty = true
	due := time.Since(l.synced) > time.Second
	if due {
		l.synced = time.Now()
	}
	l.mu.Unlock()
	if due {
		return at, output.Explain(l.path, l.file.Sync())
	}
	return at, nil
}

// Get decodes the line at a span.
func (l *Log) Get(at Span, into any) error {
	line := make([]byte, at.Length)
	_, err := l.file.ReadAt(line, at.Offset)
	if err == nil {
		err = json.Unmarshal(line, into)
	}
	if err != nil {
		return fmt.Errorf("%s: at byte %d: %w", l.path, at.Offset, err)
	}
	return nil
}

// Close flushes the log to the disk.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	var err error
	if l.dirty {
		err = l.file.Sync()
	}
	return output.Explain(l.path, errors.Join(err, l.file.Close()))
}
