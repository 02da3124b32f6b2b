// Fetch prints the paths of the programs that development needs, installing
// those that are missing.
//
//	fetch            all of them
//	fetch NAME...    some, such as tofu or golangci-lint
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"hawser.local/hawser/internal/testcluster/toolbox"
)

func main() {
	log.SetFlags(0)
	var tools []toolbox.Tool
	for _, name := range os.Args[1:] {
		i := slices.IndexFunc(toolbox.All, func(tool toolbox.Tool) bool { return tool.Name == name })
		if i < 0 {
			log.Fatalf("fetch: there is no tool %q; run it with no argument to see them all", name)
		}
		tools = append(tools, toolbox.All[i])
	}
	if tools == nil {
		tools = toolbox.All
	}
	for _, tool := range tools {
		path, err := tool.Path(context.Background())
		if err != nil {
			log.Fatal("fetch: ", err)
		}
		fmt.Println(path)
	}
}
