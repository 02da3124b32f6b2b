package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

// The example's kinds, each with a field worth showing.
var kinds = []struct {
	apiVersion, kind string
	field            []string
}{
	{"apps/v1", "Deployment", []string{"status", "readyReplicas"}},
	{"v1", "Pod", []string{"status", "phase"}},
	{"v1", "Service", []string{"spec", "clusterIP"}},
	{"example.com/v1", "Backup", []string{"spec", "schedule"}},
}

func showObjects(ctx context.Context, clusterDir string) error {
	client, err := testcluster.Connect(clusterDir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, k := range kinds {
		var objects []object.Object
		if objects, err = client.List(ctx, k.apiVersion, k.kind, "shop"); err != nil {
			return err
		}
		for _, o := range objects {
			fmt.Fprintf(table, "%s\tshop/%s\t%s: %v\n", k.kind, o.Ref().Name, k.field[len(k.field)-1], o.Get(k.field...))
		}
	}
	return table.Flush()
}
