package artifact

import (
	"regexp"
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

// commandLine quotes words for PowerShell on Windows, and for a POSIX shell elsewhere.
func commandLine(system string, words []string) string {
	line := "rbxls"
	for _, word := range words {
		switch {
		case plainWord.MatchString(word):
		case system == "windows":
			word = "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'"
		default:
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line += " " + word
	}
	return line
}
