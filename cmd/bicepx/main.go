// Bicepx compiles Bicep to ARM templates.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	_ "github.com/bicepx/bicepx/internal/cli/headstart/prefault"
	_ "github.com/bicepx/bicepx/internal/cli/headstart/settings"
	"github.com/bicepx/bicepx/internal/cli/heap"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
)

func main() {
	heap.DelayCollection()
	ctx, cancel := context.WithCancel(context.Background())
	go stopOnSignal(cancel)
	os.Exit(run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// stopOnSignal gives the command a moment to tidy up after an interrupt, then ends the process between two writes.
func stopOnSignal(cancel context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe becomes an error of the write
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	<-signals
	cancel()
	time.Sleep(500 * time.Millisecond)
	atomicfile.Halt()
	fmt.Fprintln(os.Stderr, "bicepx: interrupted")
	os.Exit(exitInterrupted)
}
