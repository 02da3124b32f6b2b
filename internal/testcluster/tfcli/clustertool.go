package tfcli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// ClusterTool is the import path of the program that runs a cluster in the background.
const ClusterTool = Module + "/tools/cluster"

const clusterToolVariable = "HAWSER_CLUSTER_TOOL"

// UseClusterTool sets var.cluster_command to a build of ClusterTool. Clusters
// that it starts end with this process, even if they are never destroyed.
func (w *Workspace) UseClusterTool(binary string) {
	w.Env[clusterToolVariable] = binary
	w.Env["HAWSER_CLUSTER_OWNER"] = strconv.Itoa(os.Getpid())
	w.SetVar("cluster_command", `"$`+clusterToolVariable+`"`)
}

// StopClusters stops whatever still runs in the module's .clusters folder.
func (w *Workspace) StopClusters(ctx context.Context) error {
	dirs, err := filepath.Glob(filepath.Join(w.Dir, ".clusters", "*"))
	for _, dir := range dirs {
		err = errors.Join(err, exec.CommandContext(ctx, w.Env[clusterToolVariable], "down", dir).Run())
	}
	return err
}
