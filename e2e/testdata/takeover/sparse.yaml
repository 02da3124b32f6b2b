# The least that hashicorp/kubernetes accepts for each type. e2e/fixture_test.go describes the format.
parts:
  - &labels {app: SELF}
  - &selector {match_labels: *labels}
  - &pod {container: [{name: app, image: app}]}
  - &template {metadata: {labels: *labels}, spec: *pod}
  - &job {template: {metadata: {}, spec: *pod}}
  - &claim {access_modes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - &target {api_version: apps/v1, kind: Deployment, name: none}
  - &binding {role_ref: {api_group: rbac.authorization.k8s.io, kind: ClusterRole, name: none}, subject: [{kind: Group, name: nobody}]}
  - &webhooks {webhook: [{name: a.example.com, admission_review_versions: [v1], side_effects: None, client_config: {service: {name: none, namespace: none}}}]}

api_service_v1: {sparse: {metadata: {name: v1.SELF.example.com}, spec: {group: SELF.example.com, version: v1, group_priority_minimum: 1, version_priority: 1}}}
cluster_role_binding_v1: {sparse: *binding}
cluster_role_v1: {sparse: {rule: [{api_groups: [""], resources: [pods], verbs: [get]}]}}
config_map_v1: {sparse: {}}
cron_job_v1: {sparse: {spec: {schedule: 0 0 30 2 *, job_template: {metadata: {}, spec: *job}}}}
csi_driver_v1: {sparse: {spec: {attach_required: true}}}
daemon_set_v1: {sparse: {spec: {selector: *selector, template: *template}}}
deployment_v1: {sparse: {spec: {selector: *selector, template: *template}}}
endpoint_slice_v1: {sparse: {address_type: IPv4, endpoint: [{addresses: [192.0.2.1]}], port: [{port: "80", app_protocol: http}]}}
endpoints_v1: {sparse: {subset: [{address: [{ip: 192.0.2.1}], port: [{port: 80}]}]}}
horizontal_pod_autoscaler_v1: {sparse: {spec: {max_replicas: 2, scale_target_ref: *target}}}
horizontal_pod_autoscaler_v2: {sparse: {spec: {max_replicas: 2, scale_target_ref: *target}}}
ingress_class_v1: {sparse: {spec: {controller: example.com/none}}}
ingress_v1: {sparse: {spec: {rule: [{http: {path: [{backend: {service: {name: none, port: {number: 80}}}}]}}]}}}
job_v1: {sparse: {spec: *job}}
limit_range_v1: {sparse: {spec: {limit: [{type: PersistentVolumeClaim, min: {storage: "1"}}]}}}
mutating_webhook_configuration_v1: {sparse: *webhooks}
namespace_v1: {sparse: {}}
network_policy_v1: {sparse: {spec: {pod_selector: {}, policy_types: [Ingress]}}}
persistent_volume_claim_v1: {sparse: {wait_until_bound: false, spec: *claim}}
persistent_volume_v1: {sparse: {spec: {access_modes: [ReadWriteMany], capacity: {storage: 1Mi}, persistent_volume_source: {host_path: {path: /none}}}}}
pod_disruption_budget_v1: {sparse: {spec: {min_available: "1", selector: *selector}}}
pod_v1: {sparse: {spec: *pod}}
priority_class_v1: {sparse: {value: 1}}
replication_controller_v1: {sparse: {spec: {selector: *labels, template: *template}}}
resource_quota_v1: {sparse: {spec: {hard: {count/leases.coordination.k8s.io: "9"}}}}
role_binding_v1: {sparse: *binding}
role_v1: {sparse: {rule: [{api_groups: [""], resources: [pods], verbs: [get]}]}}
runtime_class_v1: {sparse: {handler: runc}}
secret_v1: {sparse: {}}
service_account_v1: {sparse: {}}
service_v1: {sparse: {spec: {port: [{port: 80}]}}}
stateful_set_v1: {sparse: {spec: {service_name: none, selector: *selector, template: *template}}}
storage_class_v1: {sparse: {storage_provisioner: example.com/none}}
validating_webhook_configuration_v1: {sparse: *webhooks}
validating_admission_policy_v1:
  sparse:
    spec:
      failure_policy: Fail
      audit_annotations: []
      match_constraints: {resource_rules: [{api_groups: [example.com], api_versions: [v1], operations: [CREATE], resources: [none]}]}
      validations: [{expression: "true", message: never}]
