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

// A racer is a command, and the least that it has taken from process start to exit.
type racer struct {
	dir      string // the current folder when empty
	args     []string
	exitCode int // that it must end with

	wall, cpu time.Duration
	memory    int64  // 0 where it is not known
	output    []byte // of its last run
}

func newRacer(dir string, args ...string) *racer {
	return &racer{dir: dir, args: args, wall: math.MaxInt64, cpu: math.MaxInt64, memory: math.MaxInt64}
}

// race runs commands in turns, so that all meet the same noise.
func race(runs int, racers ...*racer) error {
	for range runs {
		for _, r := range racers {
			if err := r.run(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *racer) run() (err error) {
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
func (r *racer) over(other *racer) (wall, cpu float64) {
	return r.wall.Seconds() / other.wall.Seconds(), r.cpu.Seconds() / other.cpu.Seconds()
}

func cpuTime(process *os.ProcessState) time.Duration {
	return process.UserTime() + process.SystemTime()
}
