# What the reference examples expect a cluster to have already.
apiVersion: v1
kind: ServiceAccount
metadata: {name: ci, namespace: platform}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: standard-1}
spec:
  storageClassName: standard
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /data}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: certificates.cert-manager.io}
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: alice}
spec:
  signerName: kubernetes.io/kube-apiserver-client
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIZ01JR0hBZ0VBTUNVeEVUQVBCZ05WQkFvTUNHRjFaR2wwYjNKek1SQXdEZ1lEVlFRRERBZGhkV1JwZEc5eQpNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVSazl3UzdFdzRFcUNMMURsTDQzV1ZBWlhHdXlmCjRiN0tVQW9MYmtKUkxNRitoM2piK3pEeE9ZVTFnbmM5S0F4aDFuNXpraVcrVXJLeER2L1FTaXl4VzZBQU1Bb0cKQ0NxR1NNNDlCQU1DQTBnQU1FVUNJRWRoaHgvQmw0K21TaTh1Z2RCV3VtZzBNZnJwanhucHdTelp1WVI3MTZrSwpBaUVBdGh2UkRVVk9rOVRZMUpVMmxyYnZVbWdpMUlzNUhLYk9BUFlZT0hRNk5sWT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
apiVersion: v1
kind: Node
metadata: {name: gpu-1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: aws-auth, namespace: kube-system}
data: {mapRoles: "[]"}
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret, namespace: platform}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp2
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: ebs.csi.aws.com
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec:
  selector: {matchLabels: {app: coredns}}
  template:
    metadata: {labels: {app: coredns}}
    spec:
      containers: [{name: coredns, image: coredns}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: aws-node, namespace: kube-system}
spec:
  selector: {matchLabels: {app: aws-node}}
  template:
    metadata: {labels: {app: aws-node}}
    spec:
      containers:
        - name: aws-node
          image: aws-node
          env: [{name: ENABLE_PREFIX_DELEGATION, value: "false"}]
