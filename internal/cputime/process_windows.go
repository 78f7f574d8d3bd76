package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

func processTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask for its own
	return duration(kernel) + duration(user)
}

// duration reads a Filetime that is a length of time, in steps of 100 ns.
func duration(t windows.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
}
