package engine

import (
	"fmt"
	"strings"
)

// The limits on what reaches the host's console. Scripts that listen to LogService still hook all.
const (
	maxLineBytes = 1 << 20
	// These hold for each level by itself, so that a flood of prints hides no error.
	maxLinesPerSecond = 200_000
	maxBytesPerSecond = 32 << 20
)

func cutLine(message string) string {
	if len(message) <= maxLineBytes {
		return message
	}
	return fmt.Sprintf("%s… (cut at the limit of %d MiB for a line)", strings.ToValidUTF8(message[:maxLineBytes], ""), maxLineBytes>>20)
}

// outputMeter counts the console's lines in each second of game time, so that the same ones are left out on any machine.
type outputMeter struct {
	second int64
	used   map[Level]outputUse
}

type outputUse struct{ lines, bytes int }

func (u outputUse) isOver() bool { return u.lines > maxLinesPerSecond || u.bytes > maxBytesPerSecond }

// admit gives a notice instead of the first line that it leaves out.
func (m *outputMeter) admit(line Log) (admitted bool, notice string) {
	if second := int64(line.Time); second != m.second || m.used == nil {
		m.second = second
		m.used = map[Level]outputUse{}
	}
	use := m.used[line.Level]
	if use.isOver() {
		return false, ""
	}
	use = outputUse{use.lines + 1, use.bytes + len(line.Message)}
	m.used[line.Level] = use
	if !use.isOver() {
		return true, ""
	}
	return false, fmt.Sprintf("More %s output is left out until the game's next second: the limit is %d lines or %d MiB a second.",
		line.Level, maxLinesPerSecond, maxBytesPerSecond>>20)
}
