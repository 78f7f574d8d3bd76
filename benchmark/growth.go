package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"
)

// growthFactor is how many times larger the second size of each job is.
const growthFactor = 4

// A growthJob should take time in proportion to its size.
type growthJob struct {
	name string
	size int
	// measure sets the job up in an empty project, does it once, and checks its result.
	measure func(rbxls string, g game, size int) (wall, cpu time.Duration, err error)
}

var growthJobs = []growthJob{
	{"failures in one file", 1000, failTests},
	{"files pulled into one folder", 1000, pullFiles},
	{"siblings renamed on disk", 1000, renameOnDisk},
	{"siblings renamed in Studio", 1000, renameInStudio},
}

// measureGrowth does each job at two sizes, in turns. The fastest run counts.
func measureGrowth(out io.Writer, rbxls, scratch string, runs int) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "job\tsize\ttime\tat %d times the size\tgrowth\tgrowth of CPU time\t\n", growthFactor)
	for _, job := range growthJobs {
		var wall, cpu figure
		for range runs {
			for i, size := range []int{job.size, job.size * growthFactor} {
				dir, err := os.MkdirTemp(scratch, "growth")
				if err != nil {
					return err
				}
				g := game{dir: filepath.Join(dir, "game")}
				if err := g.write(); err != nil {
					return err
				}
				took, used, err := job.measure(rbxls, g, size)
				if err != nil {
					return fmt.Errorf("%d %s: %w", size, job.name, err)
				}
				wall.keepLeast(i, milliseconds(took))
				cpu.keepLeast(i, milliseconds(used))
			}
		}
		small, large := wall.values[0], wall.values[1]
		fmt.Fprintf(table, "%s\t%d\t%.0f ms\t%.0f ms\t%.1f\t%.1f\t\n", job.name, job.size, small, large, large/small, cpu.values[1]/cpu.values[0])
	}
	return table.Flush()
}
