// Dist builds the provider and packages it. Run it from the repository's root.
//
//	dist install   where Terraform and OpenTofu find it with no configuration
//	dist mirror    as a filesystem mirror, under the address of hashicorp/kubernetes
//	dist release   as a registry wants it: zips, checksums and the manifest
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

type options struct {
	dir       string
	platforms []string
	binary    string
	also      []string
}

var commands = map[string]func(context.Context, options) error{"install": install, "mirror": mirror, "release": publish}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		log.Fatal("usage: dist install|mirror|release [-help]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1], os.Args[2:])
	stop()
	if err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(ctx context.Context, command string, args []string) error {
	var o options
	flags := flag.NewFlagSet(command, flag.ExitOnError)
	flags.StringVar(&o.dir, "dir", "", "the `folder` to write to")
	flags.StringVar(&o.binary, "binary", "", "a `build` for this machine to package, in place of a new one")
	flags.Func("platforms", "a `list` such as linux_amd64,darwin_arm64", into(&o.platforms))
	if command == "mirror" {
		flags.Func("also", "a `list` of more versions to serve, for modules that pin one", into(&o.also))
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see dist %s -help", flags.Arg(0), command)
	}
	if err := checkPlatforms(o.platforms); err != nil {
		return err
	}
	return commands[command](ctx, o)
}

func into(list *[]string) func(string) error {
	return func(text string) error {
		*list = strings.Fields(strings.ReplaceAll(text, ",", " "))
		return nil
	}
}
