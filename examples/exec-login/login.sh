# Stands for a credential plugin such as `aws eks get-token`.
set -eu
token=$(cat "$TOKEN_FILE")
printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}\n' "$token"
