//go:build unix

// Meter stands in a provider's place. It runs the program "wrapped" from its own
// folder, and appends that process's CPU nanoseconds and peak resident bytes to
// the file that HAWSER_METER names.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"hawser.local/hawser/internal/testcluster/child"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cmd := exec.CommandContext(context.Background(), filepath.Join(filepath.Dir(os.Args[0]), "wrapped"), os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := child.Run(cmd); err != nil {
		return err
	}
	state := cmd.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // The others count in KiB.
		peak *= 1024
	}
	file, err := os.OpenFile(os.Getenv("HAWSER_METER"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintln(file, (state.UserTime() + state.SystemTime()).Nanoseconds(), peak)
	return err
}
