package request

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

// clearingTime bounds the deletion of a request, which goes on after an interrupt.
const clearingTime = 20 * time.Second

// certificates issues certificates. A request stays in the cluster only until it is settled.
type certificates struct{}

func (certificates) result() string { return "certificate" }

func (certificates) impliedSpec(value.Object) any { return nil }

func (certificates) isDefault(value.Object) bool { return false }

func (certificates) issue(call *resource.Call, target *resource.Target, request object.Object, arguments value.Object) (object.Object, string, error) {
	request = engine.WithGeneratedName(request)
	ref := request.Ref()
	created, err := target.Create(call, engine.Creation{Owner: typed.Owner, Desired: request})
	if err != nil {
		problem := resource.Failure("create", ref, target, err)
		if _, taken := errors.AsType[*engine.ExistsError](err); taken {
			problem.Detail += "\n\nHawser approves only its own requests. Delete that one, or choose another name."
		}
		return nil, "", problem
	}
	defer clearAway(call, target, created.Object)
	call.ServerWarnings(ref, created.Warnings)
	if arguments["auto_approve"] != false {
		if err := approve(call, target, created.Object); err != nil {
			return nil, "", resource.Failure("approve", ref, target, err)
		}
	}
	signed, err := target.Wait(call, created.Object, readiness.Goal{Ready: true})
	if err != nil {
		return nil, "", resource.WaitFailure(ref, target, err, "")
	}
	return signed, certificateOf(signed), nil
}

func certificateOf(request object.Object) string {
	pem, _ := base64.StdEncoding.DecodeString(request.Text("status", "certificate"))
	return string(pem)
}

// approve leaves alone a request on which someone has decided already.
func approve(ctx context.Context, target *resource.Target, live object.Object) error {
	ref, uid := live.Ref(), live.UID()
	requests, err := target.Resolve(ctx, ref)
	for err == nil && len(live.Items("status", "conditions")) == 0 {
		if live.UID() != uid {
			return engine.ErrGone
		}
		var body []byte
		if body, err = json.Marshal(live.With(object.Path{"status", "conditions"}, []any{map[string]any{
			"type": "Approved", "status": "True", "reason": "TerraformAutoApprove", "message": "Approved by the Terraform run that made the request.",
		}})); err != nil {
			return err
		}
		_, err = target.Client().Do(ctx, cluster.Request{Method: http.MethodPut, Resource: requests, Name: ref.Name, Subresource: "approval", Body: body})
		if !apierrors.IsConflict(err) {
			return err
		}
		live, err = target.Get(ctx, ref)
	}
	return err
}

func clearAway(call *resource.Call, target *resource.Target, request object.Object) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(call), clearingTime)
	defer cancel()
	if err := target.Delete(ctx, engine.Deletion{Ref: request.Ref(), UID: request.UID()}); err != nil {
		call.Warnings = append(call.Warnings, resource.Failure("delete", request.Ref(), target, err))
	}
}

// certificateResource is a grant that has two names, and can be imported.
type certificateResource struct {
	grant
}

// Import takes a request that is still in the cluster, and leaves it there.
func (c certificateResource) Import(call *resource.Call, id string, _ value.Object) (resource.Instance, error) {
	imported, err := resource.Lifecycle{Form: c.form}.Import(call, id, nil)
	if err != nil {
		return imported, err
	}
	target, err := call.Connect(imported.State)
	if err != nil {
		return imported, err
	}
	call, cancel := call.Within(c.form.Timeouts.Read)
	defer cancel()
	ref, _ := c.form.Holds(imported.State)
	live, err := target.Get(call, ref)
	if err != nil {
		return imported, resource.Failure("import", ref, target, err)
	}
	if certificateOf(live) == "" {
		return imported, &resource.Problem{Summary: "Cannot import " + ref.String(), Detail: "It has no certificate. Have it approved and signed first."}
	}
	imported.State["certificate"], imported.State["auto_approve"] = certificateOf(live), true
	return imported, nil
}

// MoveFrom takes the state of the type's other name.
func (c certificateResource) MoveFrom(source resource.Source) (resource.Instance, error) {
	if _, ok := source.Type.(certificateResource); !ok {
		return resource.Instance{}, &resource.Problem{Summary: "Cannot move from " + source.TypeName, Detail: "It holds no certificate. Remove the moved block."}
	}
	return source.Instance, nil
}

// ephemeralCertificate is a certificate that reaches neither the state nor a plan file.
type ephemeralCertificate struct {
	form *typed.Form
}

var ephemeralCertificateSchema = resource.NewSchema(func() *tfprotov6.Schema {
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: "Requests a certificate, which reaches neither the state nor a plan file. Each plan and each apply gets a new one.",
		Attributes: []*tfprotov6.SchemaAttribute{
			resource.Optional("auto_approve", tftypes.Bool, "Approve the request, rather than wait for someone to. Defaults to true."),
			resource.Computed("certificate", tftypes.String, "The certificate, in PEM."),
			resource.ClusterAttribute(),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{
			resource.SingleBlock("metadata", "The request, which is deleted once it is settled.", resource.Required("name", tftypes.String, "Its name.")),
			resource.SingleBlock("spec", "What to sign.",
				resource.Required("request", tftypes.String, "A certificate signing request, in PEM."),
				resource.Required("signer_name", tftypes.String, "The signer, such as `kubernetes.io/kube-apiserver-client`."),
				resource.Optional("usages", resource.StringList, "What the key is for, such as `client auth`."),
				resource.Optional("expiration_seconds", tftypes.Number, "How long the certificate is to last, at least 600."),
			),
			resource.TimeoutBlock(resource.Creating, "How long to wait for the certificate. Defaults to `5m`."),
		},
	}}
})

func (ephemeralCertificate) Schema() *resource.Schema { return ephemeralCertificateSchema }

func (e ephemeralCertificate) Validate(call *resource.Call, config value.Object) error {
	return errors.Join(validateEphemeral(e, config, "metadata", "spec"), e.form.Validate(call, config))
}

func (e ephemeralCertificate) Read(call *resource.Call, config value.Object) (value.Object, error) {
	return open(call, e.form, config, func(call *resource.Call, target *resource.Target, request object.Object, result value.Object) (err error) {
		_, result["certificate"], err = certificates{}.issue(call, target, request, config)
		return err
	})
}
