package run

import "strings"

// MainScript is the full name of the module that starts every run of specs.
const MainScript = runtimeChunk + "Main"

// HasTestName reports whether a module, by its full name, is one that TestEZ or Jest would take for a test.
func HasTestName(fullName string) bool {
	return strings.HasSuffix(fullName, specSuffix) || strings.HasSuffix(fullName, ".test") || strings.Contains(fullName, ".__tests__.")
}

// IsOutsideTests reports whether an id is that of the case for what went wrong while no test ran.
func IsOutsideTests(id string) bool { return strings.HasSuffix(id, idSeparator+idMark+outsideTests) }
