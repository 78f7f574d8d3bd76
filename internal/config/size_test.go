package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestTooManySettingsAreRefusedBeforeDecoding(t *testing.T) {
	var data []byte
	for i := 0; len(data) <= maxSize; i++ {
		data = fmt.Appendf(data, "key%d = 1\n", i)
	}
	if _, err := parse(data); err == nil || !strings.Contains(err.Error(), "256 KiB") {
		t.Errorf("got %v", err)
	}
}
