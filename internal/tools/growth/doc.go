// Package growth measures how the time and memory of commands grow with their input. It holds only benchmarks:
//
//	go test ./internal/tools/growth -run '^$' -bench . -benchtime 1x
//
// Each runs the program on one shape of input from testdata, at a size and at ten times that.
package growth
