package playtest

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/rbxls/rbxls/internal/state"
	"github.com/rbxls/rbxls/testing/artifact"
)

const (
	logFolder   = "playtests"
	keptLogs    = 20
	maxLogBytes = 16 << 20
)

// logFile is one playtest's console on disk. A nil one discards, since a playtest matters more than its log.
type logFile struct {
	file    *os.File
	bytes   int
	omitted int
}

// createLogFile sets the playtest's LogFile. Of the processes that follow a playtest, the first writes it.
func createLogFile(projectDir string, test *Playtest) *logFile {
	dir, err := state.Open(projectDir)
	if err != nil || os.MkdirAll(dir.Path(logFolder), 0o777) != nil {
		return nil
	}
	artifact.KeepNewest(dir.Path(logFolder), keptLogs-1, func(old fs.FileInfo) bool { return !old.IsDir() && filepath.Ext(old.Name()) == ".log" })
	name := fmt.Sprintf("%.6x.log", sha256.Sum256([]byte(test.ID)))
	file, err := os.OpenFile(dir.Path(logFolder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil || errors.Is(err, fs.ErrExist) {
		test.LogFile = path.Join(state.Folder, logFolder, name)
	}
	if err != nil {
		return nil
	}
	return &logFile{file: file}
}

func (l *logFile) write(line Line) {
	if l == nil {
		return
	} else if l.bytes > maxLogBytes {
		l.omitted++
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %8.3f %-5s [%s] ", line.At.Format(time.DateTime), line.Time, line.Level, line.ShortSideName())
	if line.File != "" {
		fmt.Fprintf(&text, "%s:%d: ", line.File, line.Line)
	}
	text.WriteString(strings.ReplaceAll(line.Message, "\n", "\n    ") + "\n")
	for _, frame := range line.Stack {
		text.WriteString(strings.TrimRight(fmt.Sprintf("    at %s:%d %s", cmp.Or(frame.File, frame.Script), frame.Line, frame.Function), " ") + "\n")
	}
	l.bytes += text.Len()
	_, _ = l.file.WriteString(text.String()) // the history still has it
}

func (l *logFile) close() {
	if l == nil {
		return
	} else if l.omitted > 0 {
		fmt.Fprintf(l.file, "%d more lines were left out, since a log holds at most %d MB.\n", l.omitted, maxLogBytes>>20)
	}
	l.file.Close()
}
