package artifact

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// PathArgument writes a file, and a line unless it is 0, so that it cannot be read as a flag.
func PathArgument(file string, line int) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if line > 0 {
		file += ":" + strconv.Itoa(line)
	}
	return file
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=+-]+$`)
	// PowerShell also ends a string at these curly quotes.
	powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)
)

// Quote joins words for the user's shell.
func Quote(words ...string) string { return quoteFor(runtime.GOOS, words) }

func commandLine(system string, words []string) string {
	return quoteFor(system, append([]string{"rbxls"}, words...))
}

// quoteFor quotes words for PowerShell on Windows, and for a POSIX shell elsewhere.
func quoteFor(system string, words []string) string {
	var line []string
	for _, word := range words {
		switch {
		case plainWord.MatchString(word):
		case system == "windows":
			word = "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'"
		default:
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}
