// Bench times a bicepx binary, and beside it the bicep on PATH if there is one.
//
//	go run ./internal/tools/bench bin/bicepx [FILE.bicep...]
//
// Without files it uses a project of its own.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/bicepx/bicepx/internal/tools/bench/workload"
)

const (
	copies            = 200
	ourRuns, peerRuns = 21, 3
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("name the bicepx binary")
	}
	scratch, err := os.MkdirTemp("", "bicepx-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	projects, err := workload.Write(scratch, copies)
	if err != nil {
		return err
	}
	ours, files := args[0], args[1:]
	if len(files) == 0 {
		files = []string{filepath.Join(filepath.Dir(projects[0]), "small.bicep"), projects[0]}
	}
	peer, release := findPeer()
	if peer == "" {
		fmt.Println("Microsoft's bicep is not on the PATH, so bicepx runs alone.")
	} else {
		fmt.Println("Beside", release)
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "median wall time\tbicepx\tbicep\tratio")
	for _, file := range files {
		row, err := compare(ours, peer, "build", "--no-restore", "--stdout", file)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s, one process\t%s\n", filepath.Base(file), row)
	}
	row, err := compare(ours, peer, "build", "--no-restore", "--pattern", filepath.Join(scratch, "*", filepath.Base(projects[0])))
	if err != nil {
		return err
	}
	fmt.Fprintf(table, "%d projects of five files, one process\t%s\n", copies, row)
	return table.Flush()
}

// findPeer returns the bicep on the PATH and its version, unless that is bicepx under the other name.
func findPeer() (program, release string) {
	printed, err := exec.Command("bicep", "--version").Output()
	if err != nil || strings.Contains(string(printed), "bicepx") {
		return "", ""
	}
	return "bicep", strings.TrimSpace(string(printed))
}

// compare returns the cells of one row.
func compare(ours, peer string, args ...string) (string, error) {
	own, err := median(ourRuns, ours, args)
	if err != nil || peer == "" {
		return fmt.Sprintf("%v\t-\t-", own), err
	}
	other, err := median(peerRuns, peer, args)
	return fmt.Sprintf("%v\t%v\t%.0fx", own, other, float64(other)/float64(own)), err
}

func median(runs int, program string, args []string) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		command := exec.Command(program, args...)
		var complaints strings.Builder
		command.Stderr = &complaints
		start := time.Now()
		if err := command.Run(); err != nil {
			return 0, fmt.Errorf("%s: %w\n%s", program, err, &complaints)
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[runs/2].Round(100 * time.Microsecond), nil
}
