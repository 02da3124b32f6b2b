package request

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

const (
	// defaultLifetime is the server's, in seconds.
	defaultLifetime int64 = 3600
	// briefPatience is enough for a new namespace to get its default account.
	// An ephemeral token waits no longer, since it may be holding up a plan.
	briefPatience = 5 * time.Second
)

// tokens issues a service account's tokens.
type tokens struct{}

func (tokens) result() string { return "token" }

func (tokens) issue(call *resource.Call, target *resource.Target, request object.Object, arguments value.Object) (object.Object, string, error) {
	answer, err := requestToken(call, target, request, resource.Patience(arguments, resource.Creating))
	return answer, answer.Text("status", "token"), err
}

// accountOf takes a request, or an ephemeral token's configuration: both name the account alike.
func accountOf(request map[string]any) object.Ref {
	ref := object.Object(request).Ref()
	ref.APIVersion, ref.Kind = "v1", "ServiceAccount"
	return ref
}

// requestToken waits a while for the account, which this run may be making.
func requestToken(call *resource.Call, target *resource.Target, request object.Object, patience time.Duration) (object.Object, error) {
	account := accountOf(request)
	accounts, err := target.Resolve(call, account)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	const pause = 200 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		response, err := target.Client().Do(call, cluster.Request{
			Method: http.MethodPost, Resource: accounts, Namespace: account.Namespace, Name: account.Name, Subresource: "token", Body: body,
		})
		if err == nil {
			call.ServerWarnings(account, response.Warnings)
			answer, err := object.Decode(response.Body)
			redact.Add(answer.Text("status", "token"))
			return answer, err
		}
		problem := resource.Failure("request a token for", account, target, err)
		if !apierrors.IsNotFound(err) {
			return nil, problem
		}
		if time.Since(start)+3*pause > patience {
			problem.Detail += "\n\nCheck the name and the namespace. " + resource.TooEarly
			return nil, problem
		}
	}
}

// claimsOf reads a token's claims, unverified.
func claimsOf(state value.Object) object.Object {
	parts := strings.Split(value.Text(state["token"]), ".")
	if len(parts) != 3 {
		return nil
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	claims, _ := object.Decode(payload)
	return claims
}

func (tokens) impliedSpec(state value.Object) any {
	spec := value.Object{"expiration_seconds": defaultLifetime}
	value.Put(spec, "audiences", claimsOf(state)["aud"])
	return []any{spec}
}

// isDefault takes for the server's own audiences its issuer, and its name inside the cluster.
func (tokens) isDefault(state value.Object) bool {
	spec := value.Block(state["spec"])
	for _, audience := range value.Texts(spec["audiences"]) {
		if audience != claimsOf(state).Text("iss") && !strings.HasPrefix(audience, "https://kubernetes.default.svc") {
			return false
		}
	}
	return spec["expiration_seconds"] == defaultLifetime && spec["bound_object_ref"] == nil
}

// ephemeralToken is a token that reaches neither the state nor a plan file.
type ephemeralToken struct {
	form *typed.Form
}

var ephemeralTokenSchema = resource.NewSchema(func() *tfprotov6.Schema {
	spec := resource.SingleBlock("spec", "What the token is good for.",
		resource.Defaulted("audiences", resource.StringList, "Who is to accept the token. By default, the API server."),
		resource.Defaulted("expiration_seconds", tftypes.Number, "How long the token is to last, at least 600. Defaults to an hour. The server may grant less."),
	)
	spec.Block.BlockTypes = []*tfprotov6.SchemaNestedBlock{resource.SingleBlock("bound_object_ref", "An object whose deletion ends the token.",
		resource.Optional("api_version", tftypes.String, "Its API version."),
		resource.Optional("kind", tftypes.String, "`Pod`, `Secret` or `Node`."),
		resource.Optional("name", tftypes.String, "Its name."),
		resource.Optional("uid", tftypes.String, "Its uid."),
	)}
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: "Requests a service account's token, which reaches neither the state nor a plan file. Each plan and each apply gets a new one.",
		Attributes: []*tfprotov6.SchemaAttribute{
			resource.Computed("token", tftypes.String, "The bearer token."),
			resource.Computed("expiration_timestamp", tftypes.String, "When it expires, in RFC 3339."),
			resource.ClusterAttribute(),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{spec, resource.SingleBlock("metadata", "The service account.",
			resource.Required("name", tftypes.String, "Its name."), resource.Required("namespace", tftypes.String, "Its namespace."),
		)},
	}}
})

func (ephemeralToken) Schema() *resource.Schema { return ephemeralTokenSchema }

func (e ephemeralToken) Validate(call *resource.Call, config value.Object) error {
	return errors.Join(validateEphemeral(e, config, "metadata"), e.form.Validate(call, config))
}

func (e ephemeralToken) Read(call *resource.Call, config value.Object) (value.Object, error) {
	return open(call, e.form, config, func(call *resource.Call, target *resource.Target, request object.Object, result value.Object) error {
		answer, err := requestToken(call, target, request, briefPatience)
		result["token"], result["expiration_timestamp"] = answer.Text("status", "token"), answer.Text("status", "expirationTimestamp")
		if asked := value.Block(config["spec"]); asked != nil {
			spec := value.Object{"audiences": answer.Get("spec", "audiences"), "expiration_seconds": answer.Get("spec", "expirationSeconds")}
			maps.Copy(spec, asked)
			result["spec"] = spec
		}
		return err
	})
}
