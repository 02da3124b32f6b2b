package readiness

import (
	"maps"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// rule is how the objects of a kind become ready.
type rule struct {
	judge func(object.Object) Verdict
	// shortfall says what it means not to be ready, if there are better words than those.
	shortfall string
	// optional is set where a cluster often has no controller for the kind, and nothing shows it.
	optional bool
}

const (
	noRollout = "did not roll out"
	noAddress = "did not get an address"
)

// rules holds the built-in kinds that are not ready as soon as they exist.
var rules = map[string]rule{
	"Deployment.apps":           {judge: deployment, shortfall: noRollout},
	"DaemonSet.apps":            {judge: daemonSet, shortfall: noRollout},
	"StatefulSet.apps":          {judge: statefulSet, shortfall: noRollout},
	"ReplicaSet.apps":           {judge: replicaSet},
	"ReplicationController":     {judge: replicationController},
	"Job.batch":                 {judge: job, shortfall: "did not complete"},
	"Pod":                       {judge: pod},
	"Service":                   {judge: service, shortfall: noAddress},
	"Ingress.networking.k8s.io": {judge: loadBalancer, shortfall: noAddress, optional: true},
	"PersistentVolumeClaim":     {judge: claim, shortfall: "was not bound"},
	"PersistentVolume":          {judge: volume},
	"Namespace":                 {judge: namespace},
	"ResourceQuota":             {judge: quota},
	"Secret":                    {judge: secret},
	"Node":                      {judge: Condition{Type: "Ready"}.judge},

	"APIService.apiregistration.k8s.io":             {judge: Condition{Type: "Available"}.judge},
	catalog.DefinitionKind:                          {judge: definition},
	"CertificateSigningRequest.certificates.k8s.io": {judge: signingRequest},
}

func ruleFor(o object.Object) rule {
	if own, ok := rules[o.Ref().GroupKind()]; ok {
		return own
	}
	if isCustom(o) {
		return rule{judge: custom}
	}
	return rule{judge: func(object.Object) Verdict { return ready }}
}

func service(o object.Object) Verdict {
	if o.Text("spec", "type") != "LoadBalancer" {
		return ready
	}
	return loadBalancer(o)
}

// Unclaimed reports whether no controller has shown that it looks after o.
// Those that are slow to make a load balancer first add a finalizer.
func Unclaimed(o object.Object) bool {
	return AwaitsStatus(o) || o.Ref().GroupKind() == "Service" && o.Get("metadata", "finalizers") == nil
}

func loadBalancer(o object.Object) Verdict {
	if len(o.Items("status", "loadBalancer", "ingress")) == 0 {
		return progressing("no load balancer has given it an address")
	}
	return ready
}

func claim(o object.Object) Verdict {
	if o.Text("status", "phase") == "Lost" {
		return failed("its volume %s is lost", o.Text("spec", "volumeName"))
	}
	return inPhase(o, "Bound")
}

// AwaitsVolume reports whether o is a claim for which no volume or node has
// been chosen. Its storage class may put that off until a pod uses the claim.
func AwaitsVolume(o object.Object) bool {
	return o.Ref().GroupKind() == "PersistentVolumeClaim" &&
		o.Text("status", "phase") == "Pending" && o.Text("spec", "volumeName") == "" &&
		o.Text("metadata", "annotations", "volume.kubernetes.io/selected-node") == ""
}

func volume(o object.Object) Verdict {
	if o.Text("status", "phase") == "Failed" {
		return failed("its phase is Failed%s", detail(o.Map("status")))
	}
	// A volume that has outlived its claim stays Released.
	return inPhase(o, "Available", "Bound", "Released")
}

func namespace(o object.Object) Verdict { return inPhase(o, "Active") }

func quota(o object.Object) Verdict {
	if !maps.Equal(o.Map("spec", "hard"), o.Map("status", "hard")) {
		return progressing("its limits are not enforced yet")
	}
	return ready
}

func secret(o object.Object) Verdict {
	if o.Text("type") == catalog.AccountToken && o.Text("data", "token") == "" {
		account := o.Text("metadata", "annotations", "kubernetes.io/service-account.name")
		return progressing("no token has been issued for service account %q", account)
	}
	return ready
}

func definition(o object.Object) Verdict {
	if names := condition(o, "NamesAccepted"); names.Text("status") == "False" {
		return failed("its names were refused%s", detail(names))
	}
	return Condition{Type: "Established"}.judge(o)
}

func signingRequest(o object.Object) Verdict {
	if denied := condition(o, "Denied"); holds(denied) {
		return failed("it was denied%s", detail(denied))
	}
	if failure := condition(o, "Failed"); holds(failure) {
		return failed("signing failed%s", detail(failure))
	}
	switch {
	case o.Text("status", "certificate") != "":
		return ready
	case holds(condition(o, "Approved")):
		return progressing("signer %q has not issued the certificate", o.Text("spec", "signerName"))
	}
	return progressing("it has not been approved")
}
