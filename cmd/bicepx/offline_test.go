package main

import (
	"testing"

	"github.com/bicepx/bicepx/internal/registry/remote/remotetest"
)

func TestMain(m *testing.M) {
	remotetest.StayOffline()
	m.Run()
}
