// Hawser is a Kubernetes provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"hawser.local/hawser/internal/provider"
)

func main() {
	debug := flag.Bool("debug", false, "serve until interrupted, for a debugger, and print how to attach Terraform")
	flag.Parse()

	options := []tf6server.ServeOpt{tf6server.WithoutLogLocation()}
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	quietLibrary()
	if err := tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return provider.New() }, options...); err != nil {
		log.Fatal(err)
	}
}

// quietLibrary turns off the plugin library's trace unless a log is wanted. It
// writes several lines for each call, which Terraform then parses and discards.
func quietLibrary() {
	if os.Getenv("TF_LOG") == "" && os.Getenv("TF_LOG_PROVIDER") == "" && os.Getenv("TF_LOG_SDK") == "" {
		_ = os.Setenv("TF_LOG_SDK", "off")
	}
}
