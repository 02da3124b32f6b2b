package cluster

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"hawser.local/hawser/internal/redact"
)

// EKS logs in to Amazon EKS with the AWS SDK's credential chain.
type EKS struct {
	ClusterName, Region, Profile, RoleARN string
}

// eksTokenLife is fixed by STS, whatever X-Amz-Expires says.
const eksTokenLife = 15 * time.Minute

const eksPrefix = "k8s-aws-v1."

// eksExpiry reads the rest of a token after its prefix. It is zero for one of another form.
func eksExpiry(encoded string) time.Time {
	signed, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
	_, rawQuery, _ := strings.Cut(string(signed), "?")
	query, _ := url.ParseQuery(rawQuery)
	date, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	if err != nil {
		return time.Time{}
	}
	return date.Add(eksTokenLife)
}

func (e *EKS) check(found *problems) {
	if e == nil {
		return
	}
	if e.ClusterName == "" || strings.HasPrefix(e.ClusterName, "arn:") {
		found.add("eks.cluster_name", "must be the cluster's name in EKS, and not its ARN")
	}
	if e.RoleARN != "" && !strings.HasPrefix(e.RoleARN, "arn:") {
		found.add("eks.role_arn", "must be an ARN, such as arn:aws:iam::111122223333:role/deploy")
	}
}

func (e *EKS) login() *cloudLogin {
	description := fmt.Sprintf("the eks login for %q", e.ClusterName)
	if e.RoleARN != "" {
		description += " as " + e.RoleARN
	}
	return &cloudLogin{description, e.token}
}

// token is a presigned GetCallerIdentity URL, which the cluster calls to learn
// who signed it. A signed header ties it to the one cluster.
func (e *EKS) token(ctx context.Context) (string, time.Time, error) {
	settings, err := e.awsConfig(ctx)
	if err != nil {
		return "", time.Time{}, err
	}
	credentials, err := settings.Credentials.Retrieve(ctx)
	if err != nil {
		return "", time.Time{}, err
	}
	redact.Add(credentials.SecretAccessKey, credentials.SessionToken)

	expiry := time.Now().Add(eksTokenLife)
	if credentials.CanExpire && credentials.Expires.Before(expiry) {
		expiry = credentials.Expires
	}
	client := sts.NewFromConfig(settings, sts.WithAPIOptions(
		smithyhttp.SetHeaderValue("x-k8s-aws-id", e.ClusterName),
		smithyhttp.SetHeaderValue("X-Amz-Expires", "60"),
	))
	signed, err := sts.NewPresignClient(client).PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", time.Time{}, err
	}
	return eksPrefix + base64.RawURLEncoding.EncodeToString([]byte(signed.URL)), expiry, nil
}

func (e *EKS) awsConfig(ctx context.Context) (aws.Config, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(e.Region),
		config.WithDefaultRegion("us-east-1"), // A cluster accepts any region of its partition.
		config.WithSharedConfigProfile(e.Profile),
		config.WithLogger(logging.Nop{}),
	)
	if err != nil || e.RoleARN == "" {
		return settings, err
	}
	role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(settings), e.RoleARN, func(options *stscreds.AssumeRoleOptions) {
		// The AWS CLI's session name, which may be part of a user name that RBAC rules match.
		options.RoleSessionName = "EKSGetTokenAuth"
	})
	settings.Credentials = aws.NewCredentialsCache(role)
	return settings, nil
}
