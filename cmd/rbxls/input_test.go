package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rbxls/rbxls/internal/textfile"
)

func TestInputPastTheLimitIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "huge.txt")
	if err := os.WriteFile(file, make([]byte, textfile.MaxSize+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := readArgument(file); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("the error is %v", err)
	}
}
