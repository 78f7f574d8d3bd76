package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/config"
	"github.com/rbxls/rbxls/testing/run"
)

func addJobsFlag(flags *pflag.FlagSet, jobs *int) {
	flags.Func("jobs", "run up to `N` worlds at once (default: one for all specs, and a scenario on each core)", func(text string) (err error) {
		*jobs, err = strconv.Atoi(text)
		if err != nil || *jobs < 1 || *jobs > config.MaxJobs {
			return fmt.Errorf("it must be a whole number from 1 to %d", config.MaxJobs)
		}
		return nil
	})
}

func parseShard(text string) (run.Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(index)
	n, badCount := strconv.Atoi(count)
	if badIndex != nil || badCount != nil || i < 1 || i > n {
		return run.Shard{}, errors.New("it must be I/N with I from 1 to N, such as 2/4")
	}
	return run.Shard{Index: i, Count: n}, nil
}
