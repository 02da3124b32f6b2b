# What sparse.yaml and full.yaml cannot hold: alternatives, written zeros, and objects that the cluster adds to.
parts:
  - &labels {app: SELF}
  - &selector {match_labels: *labels}
  - &app {name: app, image: app}
  - &template {metadata: {labels: *labels}, spec: {container: [*app]}}
  - &idle {replicas: "0", selector: *selector}
  - &target {api_version: apps/v1, kind: Deployment, name: none}
  - &volume {access_modes: [ReadWriteMany], capacity: {storage: 1Mi}}
  - &aws {aws_elastic_block_store: {volume_id: vol-1, partition: 1}}
  - &azureDisk {azure_disk: {disk_name: a, data_disk_uri: "https://example.com/a.vhd", caching_mode: None}}
  - &azureFile {azure_file: {secret_name: a, share_name: a}}
  - &cinder {cinder: {volume_id: a}}
  - &fc {fc: {lun: 0, target_ww_ns: [ee, aa, dd]}}
  - &flex {flex_volume: {driver: example.com/a, options: {a: b}, secret_ref: {name: a}}}
  - &flocker {flocker: {dataset_name: a}}
  - &gce {gce_persistent_disk: {pd_name: a}}
  - &gluster {glusterfs: {endpoints_name: a, path: a}}
  - &iscsi {iscsi: {iqn: "iqn.2001-04.com.example:a", target_portal: 192.0.2.1}}
  - &nfs {nfs: {server: 192.0.2.1, path: /a}}
  - &photon {photon_persistent_disk: {pd_id: a}}
  - &quobyte {quobyte: {registry: "192.0.2.1:1", volume: a}}
  - &rbd {rbd: {ceph_monitors: [ee, aa, dd], rbd_image: a}}
  - &vsphere {vsphere_volume: {volume_path: a}}

deployment_v1:
  volumes:
    spec:
      <<: *idle
      template:
        metadata: {labels: *labels}
        spec:
          container: [*app]
          volume:
            - {name: aws, <<: *aws}
            - {name: azure-disk, <<: *azureDisk}
            - {name: azure-file, <<: *azureFile}
            - {name: cinder, <<: *cinder}
            - {name: fc, <<: *fc}
            - {name: flex, <<: *flex}
            - {name: flocker, <<: *flocker}
            - {name: gce, <<: *gce}
            - {name: git, git_repo: {repository: a}}
            - {name: gluster, <<: *gluster}
            - {name: iscsi, <<: *iscsi}
            - {name: nfs, <<: *nfs}
            - {name: photon, <<: *photon}
            - {name: quobyte, <<: *quobyte}
            - {name: rbd, <<: *rbd}
            - {name: vsphere, <<: *vsphere}
            - {name: ephemeral, ephemeral: {volume_claim_template: {spec: {access_modes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
  # Modules pass empty values for what their caller left out.
  zeros:
    metadata: {annotations: {}, generate_name: null}
    spec:
      replicas: ""
      selector: *selector
      strategy: {type: Recreate}
      template:
        metadata: {labels: *labels, annotations: {}}
        spec:
          node_selector: {}
          priority_class_name: ""
          service_account_name: ""
          host_network: false
          security_context: {run_as_non_root: false}
          container: [{<<: *app, args: [], command: [], working_dir: "", env: [{name: A, value: a}, {name: A, value: b}]}]
  # The state that hashicorp/kubernetes writes differs from this configuration, so its own plan is never empty.
  unread:
    wait_for_rollout: false
    spec:
      <<: *idle
      paused: true
      template:
        metadata: {labels: *labels}
        spec:
          container: [{<<: *app, liveness_probe: {http_get: {port: "80"}}}]
          volume: [{name: a, projected: {sources: [{config_map: [{name: a, optional: true}]}]}}]
  fanned:
    spec:
      <<: *idle
      template:
        metadata: {labels: *labels}
        spec:
          container: [*app]
          volume: [{name: a, projected: {sources: [{config_map: [{name: a}, {name: b}], secret: [{name: a}]}]}}]
  defaults:
    spec:
      <<: *idle
      strategy: {type: RollingUpdate}
      template: {metadata: {labels: *labels}, spec: {container: [{<<: *app, resources: {}}]}}
daemon_set_v1:
  network:
    wait_for_rollout: false
    spec:
      selector: *selector
      strategy: {type: OnDelete}
      template: {metadata: {labels: *labels}, spec: {host_network: true, scheduler_name: none, container: [{<<: *app, port: [{container_port: 80}]}]}}
stateful_set_v1:
  claims:
    spec:
      <<: *idle
      service_name: none
      update_strategy: {type: RollingUpdate}
      template: *template
      volume_claim_template: [{metadata: {name: data}, spec: {access_modes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
job_v1:
  indexed: {spec: {completion_mode: Indexed, completions: 2, template: *template}}
  manual: {spec: {manual_selector: true, selector: *selector, template: *template}}
  generated: {metadata: {generate_name: job-}, spec: {template: {metadata: {}, spec: {container: [{<<: *app, resources: {}}]}}}}
pod_v1:
  admitted:
    spec:
      service_account_name: ${kubernetes_service_account_v1.puller.metadata[0].name}
      runtime_class_name: ${kubernetes_runtime_class_v1.sparse.metadata[0].name}
      toleration: [{key: a, operator: Exists}]
      container: [{<<: *app, resources: {limits: {cpu: "1"}}, volume_mount: [{name: a, mount_path: /a}]}]
      volume: [{name: a, empty_dir: {}}]
  limited:
    metadata: {namespace: "${kubernetes_limit_range_v1.full.metadata[0].namespace}"}
    spec: {container: [{<<: *app, resources: {limits: {cpu: "1"}}}, {name: side, image: side}]}
service_account_v1:
  puller: {image_pull_secret: [{name: a}]}
secret_v1:
  token:
    metadata: {annotations: {kubernetes.io/service-account.name: "${kubernetes_service_account_v1.puller.metadata[0].name}"}}
    type: kubernetes.io/service-account-token
config_map_v1:
  generated: {metadata: {generate_name: map-}, data: {}}
cluster_role_v1:
  aggregated: {aggregation_rule: {cluster_role_selectors: [{match_labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}}
service_v1:
  headless: {spec: {cluster_ip: None, selector: *labels}}
  external: {spec: {type: ExternalName, external_name: example.com}}
  node-port: {spec: {type: NodePort, session_affinity: ClientIP, port: [{port: 80}]}}
horizontal_pod_autoscaler:
  cpu: {spec: {max_replicas: 2, target_cpu_utilization_percentage: 50, scale_target_ref: *target}}
horizontal_pod_autoscaler_v2:
  down:
    spec:
      max_replicas: 2
      scale_target_ref: *target
      behavior: {scale_down: {select_policy: Max, policy: [{type: Pods, value: 1, period_seconds: 30}]}}
limit_range_v1:
  spelling: {spec: {limit: [{type: PersistentVolumeClaim, max: {storage: 1024Gi}}]}}
persistent_volume_claim_v1:
  bound:
    spec:
      access_modes: [ReadWriteMany]
      storage_class_name: ${kubernetes_persistent_volume_v1.bound.spec[0].storage_class_name}
      resources: {requests: {storage: 1Mi}}
persistent_volume_v1:
  bound: {spec: {<<: *volume, storage_class_name: SELF, persistent_volume_source: *nfs}}
  aws: {spec: {<<: *volume, persistent_volume_source: *aws}}
  azure-disk: {spec: {<<: *volume, persistent_volume_source: *azureDisk}}
  azure-file: {spec: {<<: *volume, persistent_volume_source: *azureFile}}
  ceph: {spec: {<<: *volume, persistent_volume_source: {ceph_fs: {monitors: [ee, aa, dd], secret_ref: {name: a}}}}}
  flex: {spec: {<<: *volume, persistent_volume_source: *flex}}
  gluster: {spec: {<<: *volume, persistent_volume_source: *gluster}}
  iscsi: {spec: {<<: *volume, persistent_volume_source: *iscsi}}
  rbd: {spec: {<<: *volume, persistent_volume_source: *rbd}}
