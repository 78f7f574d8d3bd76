package diag

import "strings"

// DidYouMean returns a fix that offers the choice nearest to a mistyped word,
// or "" when none is near enough to be a likely slip.
func DidYouMean(word string, choices []string) string {
	best, bestDistance := "", min(len(word)/3, 3)+1
	for _, choice := range choices {
		if max(len(choice)-len(word), len(word)-len(choice)) >= bestDistance {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(choice)); d < bestDistance {
			best, bestDistance = choice, d
		}
	}
	if best == "" {
		return ""
	}
	return `Did you mean "` + best + `"?`
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
