package timeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
)

// Filter chooses records. Its zero value chooses all.
type Filter struct {
	// Lane is a lane's name, or a server's without its place. A server also has the calls of stores that it made.
	Lane  string
	Kinds []Kind
	// Pattern is matched against a record's text and its result.
	Pattern *regexp.Regexp
	// From and To, unless nil, are seconds. A record that lasts into them counts.
	From, To *float64
}

// Select returns the records that pass a filter.
func (t *Timeline) Select(f Filter) (chosen []Record, _ error) {
	isChosen := make([]bool, len(t.Lanes))
	for n, lane := range t.Lanes {
		isChosen[n] = f.Lane == "" || lane.Name == f.Lane || lane.Kind == ServerLane && strings.HasPrefix(lane.Name, f.Lane+" ")
	}
	if !slices.Contains(isChosen, true) {
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("there is no lane named %q", f.Lane), Fix: fmt.Sprintf("Use one such as %q.", t.LaneNames(maxSuggested))}
	}
	for _, r := range t.Records {
		end := r.Time
		if r.End != nil {
			end = *r.End
		} else if r.Kind == Step || r.Kind == Store {
			end = t.Seconds
		}
		switch {
		case !isChosen[r.Lane] && (r.On == 0 || !isChosen[r.On]):
		case len(f.Kinds) > 0 && !slices.Contains(f.Kinds, r.Kind):
		case f.From != nil && end < *f.From || f.To != nil && r.Time > *f.To:
		case f.Pattern != nil && !f.Pattern.MatchString(r.Text) && (r.Result == "" || !f.Pattern.MatchString(r.Result)):
		default:
			chosen = append(chosen, r)
		}
	}
	return chosen, nil
}

const maxSuggested = 12

// LaneNames returns those of the first lanes.
func (t *Timeline) LaneNames(most int) (names []string) {
	for _, lane := range t.Lanes[:min(len(t.Lanes), most)] {
		names = append(names, lane.Name)
	}
	return names
}
