# Nearly every argument of hashicorp/kubernetes, away from its default. Sets are out of order on purpose.
parts:
  - &meta {labels: {revision: one, app.kubernetes.io/name: full}, annotations: {example.com/note: a, example.kubernetes.io/inner: b}}
  - &labels {app: SELF}
  - &selector {match_labels: *labels}
  - &five [ee, aa, dd, cc, bb]
  - &expressions {match_labels: {a: b}, match_expressions: [{key: tier, operator: In, values: *five}, {key: gone, operator: DoesNotExist}]}
  - &term {topology_key: zone, namespaces: *five, label_selector: *expressions, namespace_selector: *expressions}
  - &podAffinity
    required_during_scheduling_ignored_during_execution: [*term]
    preferred_during_scheduling_ignored_during_execution: [{weight: 3, pod_affinity_term: *term}]
  - &nodeTerm {match_expressions: [{key: zone, operator: NotIn, values: *five}], match_fields: [{key: metadata.name, operator: In, values: [node]}]}
  - &http {host: localhost, path: /up, port: http, scheme: HTTPS, http_header: [{name: A, value: b}]}
  - &seLinux {level: s0, role: r, type: t, user: u}
  - &items [{key: a, path: a, mode: "0400"}, {key: b, path: b}]
  - &fields
    - {path: labels, mode: "0440", field_ref: {field_path: metadata.labels}}
  - &container
    name: app
    image: app:1
    image_pull_policy: Always
    command: [run]
    args: [--b, --a, ""]
    working_dir: /srv
    stdin: true
    stdin_once: true
    tty: true
    termination_message_path: /tmp/last
    termination_message_policy: FallbackToLogsOnError
    env:
      - {name: PLAIN, value: a}
      - {name: EMPTY, value: ""}
      - {name: MAP, value_from: {config_map_key_ref: {name: a, key: a, optional: true}}}
      - {name: SECRET, value_from: {secret_key_ref: {name: a, key: a}}}
      - {name: FIELD, value_from: {field_ref: {field_path: metadata.name}}}
      - {name: CPU, value_from: {resource_field_ref: {resource: limits.cpu}}}
      - {name: MEMORY, value_from: {resource_field_ref: {resource: limits.memory, container_name: app, divisor: 1Mi}}}
    env_from: [{prefix: A_, config_map_ref: {name: a}}, {secret_ref: {name: a, optional: true}}]
    port: [{name: http, container_port: 8080}, {container_port: 53, protocol: UDP, host_ip: 127.0.0.1, host_port: 5353}, {container_port: 53}]
    resources: {limits: {cpu: "0.5", memory: 1024Mi}, requests: {cpu: 100m}}
    lifecycle: {post_start: {exec: {command: [start]}}, pre_stop: {http_get: *http}}
    liveness_probe: {http_get: *http, initial_delay_seconds: 1, period_seconds: 2, timeout_seconds: 2, failure_threshold: 4}
    readiness_probe: {tcp_socket: {port: "8080"}, success_threshold: 2}
    startup_probe: {grpc: {port: 9000}}
    security_context:
      allow_privilege_escalation: false
      read_only_root_filesystem: true
      run_as_non_root: true
      run_as_user: "1000"
      run_as_group: "0"
      capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
      se_linux_options: *seLinux
      seccomp_profile: {type: Localhost, localhost_profile: a.json}
    volume_mount:
      - {name: scratch, mount_path: /scratch}
      - {name: settings, mount_path: /a, sub_path: a, read_only: true, mount_propagation: HostToContainer}
      - {name: settings, mount_path: /b, sub_path_expr: $(PLAIN)}
    volume_device: [{name: claim, device_path: /dev/a}]
  - &pod
    automount_service_account_token: false
    enable_service_links: false
    share_process_namespace: true
    host_ipc: true
    dns_policy: Default
    hostname: host
    subdomain: sub
    node_selector: {kubernetes.io/os: linux}
    priority_class_name: system-cluster-critical
    scheduler_name: none
    service_account_name: default
    termination_grace_period_seconds: 0
    os: {name: linux}
    container: [*container, {name: side, image: side, security_context: {}, resources: {limits: {memory: 1Mi}}}]
    init_container: [{name: first, image: first, security_context: {privileged: true, seccomp_profile: {type: RuntimeDefault}}}]
    affinity:
      pod_affinity: *podAffinity
      pod_anti_affinity: *podAffinity
      node_affinity:
        required_during_scheduling_ignored_during_execution: {node_selector_term: [*nodeTerm]}
        preferred_during_scheduling_ignored_during_execution: [{weight: 1, preference: *nodeTerm}]
    dns_config: {nameservers: [192.0.2.53], searches: [example.com], option: [{name: ndots, value: "2"}, {name: edns0}]}
    host_aliases: [{ip: 192.0.2.1, hostnames: [b, a]}]
    image_pull_secrets: [{name: b}, {name: a}]
    readiness_gate: [{condition_type: example.com/ready}]
    security_context:
      fs_group: "2000"
      fs_group_change_policy: OnRootMismatch
      run_as_user: "1000"
      run_as_group: "1000"
      run_as_non_root: true
      supplemental_groups: [5, 1, 4, 2, 3]
      se_linux_options: *seLinux
      seccomp_profile: {type: RuntimeDefault}
      sysctl: [{name: net.ipv4.tcp_syncookies, value: "1"}]
    toleration: [{key: a, value: b, effect: NoExecute, toleration_seconds: "0"}, {operator: Exists, effect: NoSchedule}]
    topology_spread_constraint:
      - {topology_key: zone, label_selector: *expressions}
      - {topology_key: rack, max_skew: 2, min_domains: 2, node_affinity_policy: Ignore, node_taints_policy: Honor, label_selector: *expressions, match_label_keys: *five}
    volume:
      - {name: scratch, empty_dir: {}}
      - {name: memory, empty_dir: {medium: Memory, size_limit: 0.5Gi}}
      - {name: settings, config_map: {name: a, default_mode: "0600", items: *items}}
      - {name: secret, secret: {secret_name: a, optional: true, items: *items}}
      - {name: claim, persistent_volume_claim: {claim_name: none, read_only: true}}
      - {name: host, host_path: {path: /none}}
      - {name: socket, host_path: {path: /none.sock, type: Socket}}
      - {name: fields, downward_api: {items: *fields}}
      - {name: driver, csi: {driver: none.example.com, volume_attributes: {a: b}, node_publish_secret_ref: {name: a}}}
      - name: projected
        projected:
          sources:
            - secret: [{name: a, items: *items}]
            - config_map: [{name: a}]
            - downward_api: {items: [{path: name, field_ref: {field_path: metadata.name}}]}
            - service_account_token: {path: token, audience: a}
  - &template {metadata: {labels: *labels, annotations: {checksum: a}}, spec: *pod}
  - &job
    active_deadline_seconds: 100000
    backoff_limit: 0
    completions: 2
    parallelism: 2
    ttl_seconds_after_finished: "100000"
    pod_failure_policy:
      rule:
        - {action: FailJob, on_exit_codes: {container_name: app, operator: In, values: [1, 2]}}
        - {action: Ignore, on_pod_condition: [{type: DisruptionTarget}]}
    template: *template
  - &claim
    access_modes: [ReadWriteOnce, ReadOnlyMany]
    storage_class_name: none
    volume_mode: Block
    selector: *expressions
    resources: {requests: {storage: 1024Mi}, limits: {storage: 2Gi}}
  - &target {api_version: apps/v1, kind: Deployment, name: none}
  - &binding
    metadata: *meta
    role_ref: {api_group: rbac.authorization.k8s.io, kind: ClusterRole, name: none}
    subject:
      - {kind: ServiceAccount, name: a, namespace: none}
      - {kind: ServiceAccount, name: b}
      - {kind: User, name: nobody, api_group: rbac.authorization.k8s.io}
  - &webhook
    name: a.example.com
    admission_review_versions: [v1, v1beta1]
    side_effects: NoneOnDryRun
    failure_policy: Ignore
    match_policy: Exact
    timeout_seconds: 3
    client_config: {ca_bundle: none, service: {name: none, namespace: none, path: /a, port: 8443}}
    namespace_selector: *expressions
    object_selector: *expressions
    rule: [{api_groups: [example.com], api_versions: [v1], operations: [UPDATE, CREATE], resources: [none], scope: Namespaced}]
  - &peers [{ip_block: {cidr: 192.0.2.0/24, except: [192.0.2.0/28]}}, {namespace_selector: {}, pod_selector: *expressions}]
  - &rules {select_policy: Min, stabilization_window_seconds: 60, policy: [{type: Pods, value: 1, period_seconds: 30}]}
  - &policyRule {api_groups: [example.com], api_versions: [v1], operations: [CREATE], resources: [none], resource_names: [a], scope: Cluster}

api_service_v1:
  full:
    metadata: {<<: *meta, name: v1.SELF.example.com}
    spec: {group: SELF.example.com, version: v1, group_priority_minimum: 2, version_priority: 2, insecure_skip_tls_verify: true, service: {name: none, namespace: none, port: 8443}}
cluster_role_binding_v1: {full: *binding}
cluster_role_v1:
  full: {metadata: *meta, rule: [{api_groups: [b, a], resources: *five, resource_names: [a], verbs: [list, get]}, {non_resource_urls: [/a], verbs: [get]}]}
config_map_v1: {full: {metadata: *meta, data: {a: "b\n", empty: ""}, binary_data: {c: /w==}, immutable: true}}
cron_job_v1:
  full:
    metadata: *meta
    spec:
      schedule: 0 0 30 2 *
      timezone: Etc/UTC
      suspend: true
      concurrency_policy: Forbid
      starting_deadline_seconds: 10
      failed_jobs_history_limit: 0
      successful_jobs_history_limit: 5
      job_template: {metadata: {labels: {a: b}, annotations: {c: d}}, spec: *job}
csi_driver_v1: {full: {metadata: *meta, spec: {attach_required: false, pod_info_on_mount: true, volume_lifecycle_modes: [Persistent, Ephemeral]}}}
daemon_set_v1:
  full:
    metadata: *meta
    wait_for_rollout: false
    spec: {min_ready_seconds: 1, revision_history_limit: 2, selector: *selector, template: *template, strategy: {rolling_update: {max_unavailable: 10%}}}
deployment_v1:
  full:
    metadata: *meta
    wait_for_rollout: false
    timeouts: {create: 3m}
    spec:
      replicas: "2"
      min_ready_seconds: 1
      progress_deadline_seconds: 9000
      revision_history_limit: 0
      strategy: {rolling_update: {max_surge: "1", max_unavailable: "0"}}
      selector: *selector
      template: *template
endpoint_slice_v1:
  full:
    metadata: *meta
    address_type: IPv4
    port: [{name: a, port: "80", app_protocol: http}]
    endpoint:
      - {addresses: [192.0.2.1], hostname: a, node_name: node, zone: z, condition: {ready: true}, target_ref: {name: a, uid: a, field_path: spec}}
endpoints_v1:
  full:
    metadata: *meta
    subset:
      - address: [{ip: 192.0.2.3, hostname: a, node_name: node}, {ip: 192.0.2.1}, {ip: 192.0.2.2}]
        not_ready_address: [{ip: 192.0.2.4}]
        port: [{name: b, port: 53, protocol: UDP}, {name: a, port: 80}]
      - {address: [{ip: 192.0.2.9}], port: [{port: 81}]}
horizontal_pod_autoscaler_v1: {full: {metadata: *meta, spec: {min_replicas: 2, max_replicas: 3, target_cpu_utilization_percentage: 50, scale_target_ref: *target}}}
horizontal_pod_autoscaler_v2:
  full:
    metadata: *meta
    spec:
      min_replicas: 2
      max_replicas: 3
      scale_target_ref: *target
      behavior: {scale_up: *rules, scale_down: *rules}
      metric:
        - {type: Resource, resource: {name: cpu, target: {type: Utilization, average_utilization: 50}}}
        - {type: ContainerResource, container_resource: {container: app, name: memory, target: {type: AverageValue, average_value: 1Gi}}}
        - {type: Pods, pods: {metric: {name: a, selector: *expressions}, target: {type: AverageValue, average_value: 1k}}}
        - {type: External, external: {metric: {name: a}, target: {type: Value, value: "5"}}}
        - {type: Object, object: {described_object: *target, metric: {name: a}, target: {type: Value, value: "5"}}}
ingress_class_v1:
  full: {metadata: *meta, spec: {controller: example.com/none, parameters: {api_group: example.com, kind: A, name: a, scope: Namespace, namespace: none}}}
ingress_v1:
  full:
    metadata: *meta
    wait_for_load_balancer: false
    spec:
      ingress_class_name: none
      default_backend: {resource: {api_group: example.com, kind: A, name: a}}
      tls: [{hosts: [b.example.com, a.example.com], secret_name: a}]
      rule: [{host: a.example.com, http: {path: [{path: /a, path_type: Prefix, backend: {service: {name: a, port: {name: http}}}}]}}, {host: b.example.com}]
job_v1: {full: {metadata: *meta, wait_for_completion: false, spec: *job}}
limit_range_v1:
  full:
    metadata: {<<: *meta, namespace: "${kubernetes_namespace_v1.full.metadata[0].name}"}
    spec:
      limit:
        - {type: Container, min: {memory: 1Mi}, max: {memory: 3Mi}, default: {memory: 2Mi}, default_request: {memory: 1Mi}}
        - {type: PersistentVolumeClaim, max: {storage: 1Ti}, max_limit_request_ratio: {storage: "9"}}
mutating_webhook_configuration_v1: {full: {metadata: *meta, webhook: [{<<: *webhook, reinvocation_policy: IfNeeded}]}}
namespace_v1: {full: {metadata: *meta, wait_for_default_service_account: true}}
network_policy_v1:
  full:
    metadata: *meta
    spec:
      pod_selector: *expressions
      policy_types: [Ingress, Egress]
      ingress: [{from: *peers, ports: [{port: http}, {port: "53", protocol: UDP}]}, {}]
      egress: [{to: *peers, ports: [{port: "8000", end_port: 9000}]}]
persistent_volume_claim_v1: {full: {metadata: *meta, wait_until_bound: false, spec: *claim}}
persistent_volume_v1:
  full:
    metadata: *meta
    spec:
      access_modes: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany]
      capacity: {storage: 1024Mi}
      mount_options: *five
      persistent_volume_reclaim_policy: Delete
      storage_class_name: other
      claim_ref: {name: none}
      node_affinity: {required: {node_selector_term: [*nodeTerm]}}
      persistent_volume_source:
        csi:
          driver: none.example.com
          volume_handle: a
          fs_type: xfs
          read_only: true
          volume_attributes: {a: b}
          controller_expand_secret_ref: &secret {name: a, namespace: none}
          controller_publish_secret_ref: *secret
          node_publish_secret_ref: *secret
          node_stage_secret_ref: *secret
pod_disruption_budget_v1: {full: {metadata: *meta, spec: {max_unavailable: 10%, selector: *expressions}}}
pod_v1: {full: {metadata: *meta, target_state: [Pending], spec: {<<: *pod, restart_policy: OnFailure, active_deadline_seconds: 100000}}}
priority_class_v1: {full: {metadata: *meta, value: -1, description: low, preemption_policy: Never}}
replication_controller_v1: {full: {metadata: *meta, spec: {replicas: 2, min_ready_seconds: 1, selector: *labels, template: *template}}}
resource_quota_v1:
  full:
    metadata: *meta
    spec:
      hard: {pods: "1000", limits.cpu: "0.5"}
      scopes: [NotTerminating, NotBestEffort]
      scope_selector: {match_expression: [{scope_name: PriorityClass, operator: In, values: *five}]}
role_binding_v1: {full: *binding}
role_v1: {full: {metadata: *meta, rule: [{api_groups: ["", apps], resources: *five, resource_names: *five, verbs: [watch, get, list]}]}}
runtime_class_v1: {full: {metadata: *meta, handler: other}}
secret_v1: {full: {metadata: *meta, type: example.com/a, data: {a: first-value, empty: ""}, binary_data: {c: /w==}, immutable: true}}
service_account_v1:
  full: {metadata: *meta, automount_service_account_token: false, image_pull_secret: [{name: b}, {name: a}, {name: c}], secret: [{name: b}, {name: a}]}
service_v1:
  full:
    metadata: *meta
    wait_for_load_balancer: false
    spec:
      type: LoadBalancer
      selector: *labels
      external_ips: [192.0.2.3, 192.0.2.1, 192.0.2.2]
      external_traffic_policy: Local
      internal_traffic_policy: Local
      ip_families: [IPv4]
      ip_family_policy: PreferDualStack
      load_balancer_class: example.com/none
      load_balancer_ip: 192.0.2.9
      load_balancer_source_ranges: [192.0.2.0/28, 198.51.100.0/24, 203.0.113.0/24]
      publish_not_ready_addresses: true
      session_affinity: ClientIP
      session_affinity_config: {client_ip: {timeout_seconds: 60}}
      port: [{name: a, port: 80, target_port: http, app_protocol: http}, {name: b, port: 53, protocol: UDP, target_port: "5353"}]
stateful_set_v1:
  full:
    metadata: *meta
    wait_for_rollout: false
    spec:
      service_name: none
      replicas: "2"
      min_ready_seconds: 1
      revision_history_limit: 3
      pod_management_policy: Parallel
      persistent_volume_claim_retention_policy: {when_deleted: Delete}
      update_strategy: {rolling_update: {partition: 1}}
      selector: *selector
      template: *template
      volume_claim_template: [{metadata: {name: data, labels: {a: b}}, spec: *claim}]
storage_class_v1:
  full:
    metadata: *meta
    storage_provisioner: example.com/none
    parameters: {a: b}
    mount_options: *five
    reclaim_policy: Retain
    volume_binding_mode: WaitForFirstConsumer
    allow_volume_expansion: false
    allowed_topologies: {match_label_expressions: [{key: zone, values: *five}]}
validating_webhook_configuration_v1: {full: {metadata: *meta, webhook: [*webhook]}}
validating_admission_policy_v1:
  full:
    metadata: *meta
    spec:
      failure_policy: Ignore
      param_kind: {api_version: v1, kind: ConfigMap}
      audit_annotations: [{key: a, value_expression: "'a'"}]
      match_conditions: [{name: a, expression: "true"}]
      variables: [{name: a, expression: "1"}]
      validations: [{expression: "true", message: never, message_expression: "'never'"}]
      match_constraints:
        match_policy: Exact
        resource_rules: [*policyRule]
        exclude_resource_rules: [*policyRule]
        namespace_selector: *expressions
        object_selector: {label_selector: *expressions}
