// Hawser is a Kubernetes provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/provider"
)

func main() {
	debug := flag.Bool("debug", false, "serve until interrupted, for a debugger, and print how to attach Terraform")
	address := flag.String("address", product.Address, "with -debug, the source address to stand in for")
	version := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *version {
		fmt.Println("hawser", product.Version)
		return
	}

	options := []tf6server.ServeOpt{tf6server.WithoutLogLocation()}
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	quietLibrary()
	if err := tf6server.Serve(*address, func() tfprotov6.ProviderServer { return provider.New() }, options...); err != nil {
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
