package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"time"
)

// A timedCommand is a command, and the least that it has taken from process start to exit.
type timedCommand struct {
	dir      string // the current folder when empty
	args     []string
	exitCode int // that it must end with

	wall, cpu time.Duration
	memory    int64  // 0 where it is not known
	output    []byte // of its last run
}

func newTimedCommand(dir string, args ...string) *timedCommand {
	return &timedCommand{dir: dir, args: args, wall: math.MaxInt64, cpu: math.MaxInt64, memory: math.MaxInt64}
}

// runInTurns runs commands in turns, so that other load on the machine affects all alike.
func runInTurns(runs int, commands ...*timedCommand) error {
	for range runs {
		for _, r := range commands {
			if err := r.run(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *timedCommand) run() (err error) {
	command := exec.Command(r.args[0], r.args[1:]...)
	command.Dir = r.dir
	started := time.Now()
	r.output, err = command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != r.exitCode {
		return fmt.Errorf("%s: %w\n%s", command, cmp.Or(err, errors.New("it should have failed")), r.output)
	}
	r.wall = min(r.wall, time.Since(started))
	r.cpu = min(r.cpu, cpuTime(command.ProcessState))
	r.memory = min(r.memory, peakMemory(command.ProcessState))
	return nil
}

// over returns the ratios of a racer's times to another's.
func (r *timedCommand) over(other *timedCommand) (wall, cpu float64) {
	return r.wall.Seconds() / other.wall.Seconds(), r.cpu.Seconds() / other.cpu.Seconds()
}

func cpuTime(process *os.ProcessState) time.Duration {
	return process.UserTime() + process.SystemTime()
}
