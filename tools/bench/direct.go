package main

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

// direct names the contender that is the cluster's own time: a namespace and its
// deployments are sent all at once, from no distance, and polled closely.
const direct = "cluster"

func directRunner(cluster *testcluster.Cluster, found []documents.Document) runner {
	namespace, apps := found[0].Object.Ref(), found[1:]
	allReady := func(ctx context.Context) (bool, error) {
		live, err := cluster.List(ctx, "apps/v1", "Deployment", namespace.Name)
		return !slices.ContainsFunc(live, func(app object.Object) bool { return app.Get("status", "availableReplicas") == nil }), err
	}
	isGone := func(ctx context.Context) (bool, error) {
		_, err := cluster.Get(ctx, namespace)
		if apierrors.IsNotFound(err) {
			return true, nil
		}
		return false, err
	}
	return func(ctx context.Context, s step) (measurement, error) {
		start, done := time.Now(), allReady
		var err error
		if s.name == "destroy" {
			// With the deployments still in it, the namespace would need a second pass of its controller.
			done, err = isGone, atOnce(ctx, apps, func(ctx context.Context, app object.Object) error { return cluster.Delete(ctx, app.Ref()) })
			err = errors.Join(err, cluster.Delete(ctx, namespace))
		} else if err = place(ctx, cluster, found[:1]); err == nil {
			err = place(ctx, cluster, apps)
		}
		if err == nil {
			err = wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, done)
		}
		return measurement{wall: time.Since(start)}, err
	}
}
