package studio_test

import (
	"context"
	"errors"
	"testing"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/studio"
	"github.com/rbxls/rbxls/internal/studio/studiotest"
)

func answering(answer any, err error) map[string]studio.Handler {
	return map[string]studio.Handler{"who": func(context.Context, *studio.Request) (any, error) { return answer, err }}
}

func ask(t *testing.T, bridge *studio.Bridge, name string) (answer string, err error) {
	err = bridge.CallOwner(studiotest.Context(t), name, "who", nil, &answer)
	return answer, err
}

func TestEachNameHasOneOwnerThatAllCanCall(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	first, second := m.Bridge(t), m.Bridge(t)
	release, err := first.TryClaim("a", answering("first", nil))
	check(t, err)
	_, err = second.TryClaim("b", answering("second", nil))
	check(t, err)

	for _, bridge := range []*studio.Bridge{first, second} {
		for name, want := range map[string]string{"a": "first", "b": "second"} {
			_, err = bridge.TryClaim(name, nil)
			equal(t, errors.Is(err, studio.ErrClaimed), true)
			got, err := ask(t, bridge, name)
			check(t, err)
			equal(t, got, want)
		}
	}
	release()
	_, err = ask(t, second, "a")
	equal(t, errors.Is(err, studio.ErrUnclaimed), true)
}

func TestAClaimPassesOnWhenItsOwnerExits(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	host, owner, next := m.Bridge(t), m.Bridge(t), m.Bridge(t)
	_, err := owner.TryClaim("a", answering("owner", nil))
	check(t, err)
	claimed := make(chan error, 1)
	go func() {
		_, err := next.Claim(t.Context(), "a", answering("heir", nil))
		claimed <- err
	}()
	expect := func(want string) {
		got, err := ask(t, next, "a")
		for errors.Is(err, studio.ErrGone) { // asked just as the hub went
			got, err = ask(t, next, "a")
		}
		check(t, err)
		equal(t, got, want)
	}

	host.Close()
	expect("owner")
	owner.Close()
	check(t, receive(t, claimed))
	expect("heir")
}

func TestADiagnosticKeepsItsTypeBetweenProcesses(t *testing.T) {
	t.Parallel()
	m, broken := studiotest.NewMachine(t), &diag.Diagnostic{File: "a.json", Line: 3, Message: "broken", Fix: "Fix it."}
	_, err := m.Bridge(t).TryClaim("a", answering(nil, broken))
	check(t, err)
	_, err = ask(t, m.Bridge(t), "a")
	got, _ := errors.AsType[*diag.Diagnostic](err)
	equal(t, got, broken)
}

func TestAnOwnerOnAnotherPortIsNamed(t *testing.T) {
	t.Parallel()
	m := studiotest.NewMachine(t)
	elsewhere, err := studio.Open(studio.Options{Home: m.Home, Port: studiotest.FreePort(t)})
	check(t, err)
	defer elsewhere.Close()
	_, err = elsewhere.TryClaim("a", nil)
	check(t, err)
	_, err = ask(t, m.Bridge(t), "a")
	mentions(t, err, "Add --port")
}
