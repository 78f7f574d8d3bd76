package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestWriteWaitsForAReader(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.luau")
	write(t, name, "old", 0o644)
	reader, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	time.AfterFunc(10*retryInterval, func() { reader.Close() })
	write(t, name, "new", 0o644)
}

func TestWriteGivesUpOnAReaderThatStays(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows refuses to replace an open file")
	}
	dir := t.TempDir()
	name := filepath.Join(dir, "a.luau")
	write(t, name, "old", 0o644)
	reader, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	err = Write(name, []byte("new"), 0o644)
	got, _ := Read(name)
	if entries, _ := os.ReadDir(dir); err == nil || string(got) != "old" || len(entries) != 1 {
		t.Errorf("got %v, the text %q, and the files %v", err, got, entries)
	}
}

func TestAnEditorSavesWhileWeRead(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.luau")
	write(t, name, "old", 0o644)
	reader, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	// As Vim saves, and with no retry.
	if err := errors.Join(os.Rename(name, name+"~"), os.WriteFile(name, []byte("new"), 0o644), os.Remove(name+"~")); err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestAMissingFileIsNotWaitedFor(t *testing.T) {
	name, tries := filepath.Join(t.TempDir(), "absent"), 0
	err := Retry(func() error {
		tries++
		_, err := Read(name)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) || tries != 1 {
		t.Errorf("got %v after %d tries", err, tries)
	}
}

func TestAFolderIsListedInOrderAndMayMoveMeanwhile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "src")
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "a"), 0o755), os.WriteFile(filepath.Join(dir, "B"), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	if entries, err := ReadDir(dir); fmt.Sprint(entries) != "[- B d a/]" {
		t.Errorf("listed %v, %v", entries, err)
	}
	if _, err := ReadDir(filepath.Join(dir, "B")); err == nil {
		t.Error("listed a file")
	}
	reader, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := os.Rename(dir, dir+"2"); err != nil {
		t.Error(err)
	}
}
