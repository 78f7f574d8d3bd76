package main

import "testing"

func TestABareExpressionCountsAsReturnedOnCloud(t *testing.T) {
	g, _ := cloudGame(t, map[string]string{"src/A.spec.luau": passingSpec, "sum.luau": "1+1"})
	if stdout, stderr := g.rbxls(0, "exec", "sum.luau", "--context", "server"); stdout != "2\n" {
		t.Errorf("got %q\n%s", stdout, stderr)
	}
}
