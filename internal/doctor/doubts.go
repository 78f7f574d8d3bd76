package doctor

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/rbxls/rbxls/internal/target"
	"github.com/rbxls/rbxls/testing/event"
)

// The questions that take more than one probe.

//go:embed PlaceProbes.luau
var placeProbes string

// changing runs one of PlaceProbes.luau.
func changing(name string) asker { return running(placeProbes, event.Edit, name) }

// inTurn gives the last answer, or that of a step that raised.
func inTurn(steps ...asker) asker {
	return func(ctx context.Context, q *questioner) (answer string, err error) {
		for _, step := range steps {
			answer, err = step(ctx, q)
			if err != nil || strings.HasPrefix(answer, raised) {
				break
			}
		}
		return answer, err
	}
}

// whoRepeats has each side listen, then each print, and then each say whom it heard.
func whoRepeats(ctx context.Context, q *questioner) (string, error) {
	var lines []string
	for _, step := range []string{"listen", "speak", "heard"} {
		lines = nil
		for _, side := range []event.Side{event.Edit, event.Server, event.Client} {
			answer, err := probing(side, step)(ctx, q)
			if err != nil {
				return "", err
			}
			lines = append(lines, fmt.Sprintf("%s: %s", side, answer))
		}
	}
	return strings.Join(lines, "\n"), nil
}

// whichStartsFirst needs a script that is in the place as a playtest begins.
func whichStartsFirst(ctx context.Context, q *questioner) (answer string, err error) {
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		_, removeErr := changing("remove")(ctx, q)
		err = cmp.Or(err, removeErr)
	}()
	answer, err = changing("addScript")(ctx, q)
	if err != nil || strings.HasPrefix(answer, raised) {
		return answer, err
	}
	err = q.during(ctx, target.ModeRun, func() (err error) {
		answer, err = probing(event.Server, "first")(ctx, q)
		return err
	})
	return answer, err
}

// whatStreams cannot turn streaming on, since no script may.
func whatStreams(ctx context.Context, q *questioner) (string, error) {
	answer, err := inTurn(probing(event.Server, "addFarPart"), probing(event.Client, "farPart"))(ctx, q)
	if answer == "off" {
		return "", notAsked("this place has StreamingEnabled off")
	}
	return answer, err
}

// signalModes compares the two, since only the place's own setting says which either should be.
func signalModes(ctx context.Context, q *questioner) (string, error) {
	edit, err := probing(event.Edit, "signals")(ctx, q)
	if err != nil {
		return "", err
	}
	server, err := probing(event.Server, "signals")(ctx, q)
	if edit == server {
		return "yes", err
	}
	return fmt.Sprintf("no: %s in edit, and %s on the server", edit, server), err
}
