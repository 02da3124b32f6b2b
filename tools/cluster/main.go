//go:build unix

// Cluster runs a control plane on loopback, in the background.
//
//	cluster up DIR     start one, with controllers and a simulated node
//	cluster down DIR   stop it and delete its objects
//
// DIR gets the files kubeconfig, host, ca.crt, admin.crt, admin.key and token,
// and the logs. If HAWSER_CLUSTER_OWNER holds a process id, the cluster also
// stops when that process ends.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"hawser.local/hawser/internal/testcluster"
)

const (
	// The serving process holds this file's lock, so a stale pid is never signalled.
	pidFile = "cluster.pid"
	ready   = "ready"
)

func main() {
	commands := map[string]func(context.Context, string) error{"up": up, "down": down, "serve": serve}
	if len(os.Args) != 3 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: cluster up|down DIR")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := commands[os.Args[1]](ctx, os.Args[2])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

// up runs serve in a session of its own, and returns once the cluster is ready.
func up(ctx context.Context, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A file, because whoever reads our output would wait for the server to close a pipe.
	log, err := os.Create(filepath.Join(dir, "cluster.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server := exec.CommandContext(context.WithoutCancel(ctx), self, "serve", dir)
	server.Stderr, server.SysProcAttr = log, &syscall.SysProcAttr{Setsid: true}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	// An interrupt stops the server only while we wait for it.
	release := context.AfterFunc(ctx, func() { _ = server.Process.Signal(syscall.SIGTERM) })
	defer release()
	if answer, _ := io.ReadAll(stdout); string(answer) != ready {
		err := server.Wait()
		reason, _ := os.ReadFile(log.Name())
		return fmt.Errorf("it did not start: %w\n%s", err, reason)
	}
	fmt.Println("The cluster is ready. Its kubeconfig is", filepath.Join(dir, "kubeconfig"))
	return nil
}

// serve runs the cluster until it is told to stop or its owner has ended.
func serve(ctx context.Context, dir string) error {
	lock := flock.New(filepath.Join(dir, pidFile))
	if free, err := lock.TryLock(); err != nil {
		return err
	} else if !free {
		return fmt.Errorf("a cluster is already running in %s", dir)
	}
	defer lock.Close()
	if err := os.WriteFile(lock.Path(), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	cluster, err := testcluster.Start(ctx, dir, testcluster.Full)
	if err != nil {
		return err
	}
	defer cluster.Stop()
	fmt.Print(ready)
	if err := os.Stdout.Close(); err != nil {
		return err
	}
	for ctx.Err() == nil && !ownerEnded() {
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	return nil
}

func ownerEnded() bool {
	owner, err := strconv.Atoi(os.Getenv("HAWSER_CLUSTER_OWNER"))
	return err == nil && errors.Is(syscall.Kill(owner, 0), syscall.ESRCH)
}

// down stops the cluster in dir, if one is running, and waits until it is gone.
func down(ctx context.Context, dir string) error {
	lock := flock.New(filepath.Join(dir, pidFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryLock()
	if free || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	text, err := os.ReadFile(lock.Path())
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return fmt.Errorf("reading %s: %w", lock.Path(), err)
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		return err
	}
	_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	return err
}
