package main

import (
	"testing"

	"vaultlink/graph/graphtest"
)

func TestOneLinkCostsAFindAReadAndAGrep(t *testing.T) {
	costs := measure(graphtest.View(map[string]string{
		"A.md": "No link.\n\n[[B]], [[B]], [[A]] and [[Missing]].\n",
		"B.md": "one\ntwo\n",
	}))
	const byHand = len("./B.md\n" + "1\tone\n2\ttwo\n" + "./A.md:[[B]], [[B]], [[A]] and [[Missing]].\n")
	if len(costs) != 1 || costs[0].calls != 3 || costs[0].byHand != byHand || costs[0].context == 0 {
		t.Errorf("got %+v, want 3 calls and %d characters", costs, byHand)
	}
}
