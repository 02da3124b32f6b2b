package main

import (
	"fmt"

	"hawser.local/hawser/internal/catalog"
)

// exception applies one edit at the places that its selectors pick.
type exception struct {
	apply edit
	where string
}

// exceptions is all that the API's source and the naming rules do not tell.
// Rows apply in order. Spaces part selectors, and braces multiply out:
//
//	Probe                  every field that holds a Probe
//	Probe.grpc             that field of the type, wherever the type is used
//	Pod.spec.nodeName      a field at the end of a path from the type
//	discovery/Endpoint     the type in one API group
//	role_v1.rules          in one resource
//	Object.metadata        in every resource; so too Namespaced and ClusterScoped
//	Role.*                 every field below the type
//
// A selector that matches nothing is an error.
var exceptions = []exception{
	// What cannot be declared.
	{omit, `TypeMeta.{apiVersion,kind} ClusterScoped.metadata.namespace
		ObjectMeta.{selfLink,creationTimestamp,deletionTimestamp,deletionGracePeriodSeconds,managedFields}
		{PodTemplateSpec,JobTemplateSpec,StatefulSetSpec.volumeClaimTemplates,authentication/TokenRequest}.metadata.{finalizers,ownerReferences}
		{PersistentVolumeClaimTemplate,ResourceClaimTemplateSpec}.metadata.{name,generateName,namespace,uid,resourceVersion,generation,finalizers,ownerReferences}
		StatefulSetSpec.volumeClaimTemplates.status PodSpec.{ephemeralContainers,serviceAccount} Namespace.spec Secret.stringData
		CertificateSigningRequestSpec.{username,uid,groups,extra} Endpoint.deprecatedTopology
		default_service_account{_v1,}.metadata.generateName`},
	{is(catalog.ReadOnly), "ObjectMeta.{uid,resourceVersion,generation}"},
	{aliased("serviceAccount"), "PodSpec.serviceAccountName"},

	// Names.
	{named("strategy"), "DaemonSetSpec.updateStrategy"},
	{named("timezone"), "CronJobSpec.timeZone"},
	{named("storage_provisioner"), "StorageClass.provisioner"},
	{named("run_as_username"), "WindowsSecurityContextOptions.runAsUserName"},
	{named("ceph_fs"), "{Volume,PersistentVolumeSpec}.cephfs"},
	{named("data_disk_uri"), "AzureDiskVolumeSource.diskURI"},
	{named("target_ww_ns"), "FCVolumeSource.targetWWNs"},
	{named("endpoints_name"), "Glusterfs{,Persistent}VolumeSource.endpoints"},
	{named("ceph_monitors"), "RBD{,Persistent}VolumeSource.monitors"},
	{named("rbd_image"), "RBD{,Persistent}VolumeSource.image"},
	{named("rbd_pool"), "RBD{,Persistent}VolumeSource.pool"},
	{named("rados_user"), "RBD{,Persistent}VolumeSource.user"},
	{named("condition"), "Endpoint.conditions"},
	{named("open_api_v3_schema"), "CustomResourceValidation.openAPIV3Schema"},
	{verbatim, `LabelSelector.matchExpressions NodeSelectorTerm.{matchExpressions,matchFields} PodSpec.{hostAliases,imagePullSecrets}
		{ConfigMap,Secret,DownwardAPI}{VolumeSource,Projection}.items ProjectedVolumeSource.sources
		NetworkPolicy{Ingress,Egress}Rule.ports IngressSpec.tls AggregationRule.clusterRoleSelectors
		StorageClass.allowedTopologies TopologySelectorTerm.matchLabelExpressions PodStatus.{hostIPs,podIPs}`},

	// Encodings.
	{encoded(catalog.DecimalText), `{Deployment,StatefulSet}Spec.replicas JobSpec.ttlSecondsAfterFinished PodSecurityContext.fsGroup
		{Pod,}SecurityContext.{runAsGroup,runAsUser} Toleration.tolerationSeconds discovery/EndpointPort.port`},
	{encoded(catalog.OctalText), "{ConfigMap,Secret,DownwardAPI,Projected}VolumeSource.defaultMode {KeyToPath,DownwardAPIVolumeFile,EmptyDirVolumeSource}.mode"},
	{encoded(catalog.PlainBytes), `Secret.data {WebhookClientConfig,APIServiceSpec}.caBundle
		CertificateSigningRequestSpec.request CertificateSigningRequestStatus.certificate`},
	{is(catalog.Sensitive), "Secret.data TokenRequestStatus.token"},
	{is(catalog.DashIsEmpty), "PersistentVolume{Claim,}Spec.storageClassName"},
	{is(catalog.ZeroIsUnset), `{Pod,Job}Spec.activeDeadlineSeconds CronJobSpec.startingDeadlineSeconds TopologySpreadConstraint.minDomains
		NetworkPolicyPort.endPort HorizontalPodAutoscalerSpec.minReplicas MetricTarget.averageUtilization
		{TokenRequest,CertificateSigningRequest}Spec.expirationSeconds horizontal_pod_autoscaler_v1.spec.targetCPUUtilizationPercentage`},

	// Descriptions, where the API's would mislead about the encoding.
	{described("Secret data, as plain text."), "Secret.data"},
	{described("Binary data, in base64."), "ConfigMap.binaryData"},
	{described(`The files' permissions, in octal, such as "0644".`), "{ConfigMap,Secret,DownwardAPI,Projected}VolumeSource.defaultMode"},
	{described(`The file's permissions, in octal, such as "0644".`), "{KeyToPath,DownwardAPIVolumeFile}.mode"},
	{described(`The storage class to ask for: "" means the default class, and "-" means none.`), "PersistentVolumeClaimSpec.storageClassName"},
	{described("The OpenAPI v3 schema for validation and pruning, as JSON."), "CustomResourceValidation.openAPIV3Schema"},
	{described("The driver's parameters, as JSON."), "OpaqueDeviceConfiguration.parameters"},

	// Shapes.
	{unordered, `{LabelSelector,NodeSelector,ScopedResourceSelector,TopologySelectorLabel}Requirement.values PodAffinityTerm.namespaces
		PersistentVolume{Claim,}Spec.accessModes {PersistentVolumeSpec,StorageClass}.mountOptions ResourceQuotaSpec.scopes
		CertificateSigningRequestSpec.usages {CephFS,RBD}{,Persistent}VolumeSource.monitors FCVolumeSource.targetWWNs
		Role.rules.{apiGroups,resources,resourceNames,verbs} PodSecurityContext.supplementalGroups
		TopologySpreadConstraint.matchLabelKeys ServiceSpec.{externalIPs,loadBalancerSourceRanges}
		Endpoints.subsets EndpointSubset.{addresses,notReadyAddresses,ports} ServiceAccount.{secrets,imagePullSecrets}`},
	{repeated, `StatefulSetSpec.{updateStrategy,persistentVolumeClaimRetentionPolicy} StatefulSetUpdateStrategy.rollingUpdate
		HorizontalPodAutoscalerBehavior.{scaleUp,scaleDown} MetricIdentifier.selector Lifecycle.{postStart,preStop}
		LifecycleHandler.tcpSocket Probe.{tcpSocket,grpc} PodAffinityTerm.{labelSelector,namespaceSelector}
		TopologySpreadConstraint.labelSelector Volume.projected PersistentVolume.spec IngressClassSpec.parameters
		VolumeProjection.{secret,configMap}`},
	{all(is(catalog.FanOut), leads("secret", "configMap")), "ProjectedVolumeSource.sources"},
	{all(named("persistent_volume_source"), is(catalog.Required)), "PersistentVolumeSource"},

	// Arguments without an API field of their own.
	{adds(secretData...), "Secret"},
	{adds(signing...), "CertificateSigningRequest"},
	{adds(issuedToken), "authentication/TokenRequest"},
	{adds(runOnce), "Job"},
	{adds(defaultSecretName), "ServiceAccount"},
	{adds(cpuTarget), "horizontal_pod_autoscaler.spec"},
	{adds(ignored(cpuTarget.Name, catalog.Integer)), "horizontal_pod_autoscaler{_v2,_v2beta2}.spec"},
	{adds(ignoredBlock("local", ignored("path", catalog.Text))), "Volume"},
	{adds(ignored("secret_namespace", catalog.Text)), "AzureFileVolumeSource"},
	{adds(ignored("namespace", catalog.Text)), "{CephFS,Flex,RBD}VolumeSource.secretRef ValidatingAdmissionPolicy.metadata"},

	// An object needs a name, though the API marks metadata as optional.
	{is(catalog.Required), "Object.metadata"},
	// What the API requires, but hashicorp/kubernetes does not.
	{optional, `ValidatingAdmissionPolicy.metadata {Label,Node}SelectorRequirement.{key,operator} NodeSelector.nodeSelectorTerms
		PodSpec.containers {ConfigMap,Secret}KeySelector.key ObjectFieldSelector.fieldPath HTTPHeader.{name,value} HTTPGetAction.port
		SeccompProfile.type TopologySpreadConstraint.topologyKey KeyToPath.{key,path} GitRepoVolumeSource.repository
		{HostPath,Local}VolumeSource.path ISCSI{,Persistent}VolumeSource.lun PersistentVolumeClaimVolumeSource.claimName Volume.name
		{Deployment,DaemonSet}Spec.selector PodFailurePolicyRule.action PodFailurePolicyOnExitCodesRequirement.operator
		PodFailurePolicyOnPodConditionsPattern.type {ContainerResource,External,Object,Pods,Resource}MetricSource.target
		HTTPIngressPath.backend IPBlock.cidr LimitRangeSpec.limits LimitRangeItem.type CSIDriver.spec
		{Mutating,Validating}Webhook.{admissionReviewVersions,sideEffects} TopologySelectorLabelRequirement.{key,values}
		Variable.{name,expression} certificate_signing_request.spec.signerName`},

	// Fields that are valid only beside some value of a sibling.
	{onlyWhen("type", "LoadBalancer"), "ServiceSpec.{allocateLoadBalancerNodePorts,loadBalancerClass}"},
	{onlyWhen("sessionAffinity", "ClientIP"), "ServiceSpec.sessionAffinityConfig"},
	{onlyWhen("type", "Localhost"), "SeccompProfile.localhostProfile"},
	{onlyWhen("type", "RollingUpdate"), "{Deployment,DaemonSetUpdate,StatefulSetUpdate}Strategy.rollingUpdate"},
	{onlyWhen("type", "Value"), "MetricTarget.value"},
	{onlyWhen("type", "AverageValue"), "MetricTarget.averageValue"},
	{onlyWhen("type", "Utilization"), "MetricTarget.averageUtilization"},
	{onlyWhen("completionMode", "Indexed"), "JobSpec.{backoffLimitPerIndex,maxFailedIndexes}"},
	{onlyWhen("kind", "ServiceAccount"), "rbac/Subject.namespace"},

	// Gates that the API no longer mentions, but that a supported cluster may have off.
	{is(catalog.Gated), `PodSpec.{hostUsers,resourceClaims} Container.{resizePolicy,restartPolicy} ResourceRequirements.claims LifecycleHandler.sleep
		VolumeMount.recursiveReadOnly SecurityContext.procMount PodSecurityContext.{supplementalGroupsPolicy,seLinuxChangePolicy}
		PodAffinityTerm.{matchLabelKeys,mismatchLabelKeys} PersistentVolume{Claim,}Spec.volumeAttributesClassName Volume.image
		JobSpec.{successPolicy,managedBy} RollingUpdateStatefulSetStrategy.maxUnavailable HPAScalingRules.tolerance
		ServiceSpec.trafficDistribution CustomResourceDefinitionVersion.selectableFields`},

	// What the server adds.
	{is(catalog.ServerAssigned), `Object.metadata.name Container.{imagePullPolicy,terminationMessagePolicy}
		Pod.spec.{containers,initContainers}.resources.{limits,requests}
		PodSpec.schedulerName Pod.spec.{nodeName,serviceAccountName,priority,preemptionPolicy,overhead} Pod.spec.resources.{limits,requests}
		AzureDiskVolumeSource.kind RBD{,Persistent}VolumeSource.keyring ImageVolumeSource.pullPolicy
		PersistentVolumeClaimSpec.volumeMode persistent_volume_claim{_v1,}.spec.{storageClassName,volumeName}
		PersistentVolumeSpec.claimRef.{apiVersion,kind,uid,resourceVersion} CSIDriverSpec.volumeLifecycleModes
		{Deployment,StatefulSet,ReplicaSet}Spec.replicas StatefulSetSpec.{podManagementPolicy,revisionHistoryLimit}
		Job.spec.{completionMode,podReplacementPolicy} horizontal_pod_autoscaler_v1.spec.targetCPUUtilizationPercentage
		ServicePort.{nodePort,targetPort} ClientIPConfig.timeoutSeconds
		ServiceSpec.{clusterIP,clusterIPs,externalTrafficPolicy,healthCheckNodePort,internalTrafficPolicy,ipFamilies,ipFamilyPolicy}
		IngressSpec.ingressClassName IngressClassParametersReference.scope LimitRangeItem.defaultRequest rbac/Subject.apiGroup
		TokenRequestSpec.{audiences,expirationSeconds} CustomResourceDefinitionNames.{singular,listKind}
		{ExactDevice,DeviceSub}Request.count`},
	{copiedFrom("limits"), "Pod.spec.{containers,initContainers}.resources.requests"},
	{copiedFrom("default"), "LimitRangeItem.defaultRequest"},
	{assignedWhen("type", catalog.AccountToken), "Secret.data"},
	{is(catalog.ServerFilled), `Container.resources PodSpec.{imagePullSecrets,readinessGates}
		ReplicationControllerSpec.template.spec.{hostAliases,securityContext} DeploymentSpec.strategy DaemonSetSpec.updateStrategy
		{Deployment,DaemonSetUpdate}Strategy.rollingUpdate StatefulSetSpec.persistentVolumeClaimRetentionPolicy JobSpec.selector
		HorizontalPodAutoscalerSpec.{behavior,metrics} HorizontalPodAutoscalerBehavior.{scaleUp,scaleDown}
		authentication/TokenRequest.spec TokenRequestSpec.boundObjectRef ServiceSpec.sessionAffinityConfig SessionAffinityConfig.clientIP
		PersistentVolumeSpec.{claimRef,nodeAffinity} ClusterRole.rules persistent_volume_claim{_v1,}.spec.{dataSource,dataSourceRef}
		CustomResourceDefinitionSpec.conversion ValidatingAdmissionPolicyBindingSpec.matchResources.{namespaceSelector,objectSelector}`},

	// Defaults of pods.
	{defaults("default"), "Namespaced.metadata.namespace"},
	{agreed("ClusterFirst"), "PodSpec.dnsPolicy"},
	{agreed("Always"), "PodSpec.restartPolicy"},
	{agreed(30), "PodSpec.terminationGracePeriodSeconds"},
	{implies("default-scheduler"), "PodSpec.schedulerName"},
	{defaults(true), "PodSpec.{automountServiceAccountToken,enableServiceLinks} SecurityContext.allowPrivilegeEscalation"},
	{implies(true), "Pod.spec.enableServiceLinks"},
	{defaults(false), `PodSpec.{hostIPC,hostNetwork,hostPID,shareProcessNamespace} Container.{stdin,stdinOnce,tty} VolumeMount.readOnly
		SecurityContext.{privileged,readOnlyRootFilesystem} PodSecurityContext.windowsOptions.hostProcess`},
	{is(catalog.NotOnWindows), "PodSpec.shareProcessNamespace SecurityContext.{allowPrivilegeEscalation,privileged,readOnlyRootFilesystem}"},
	{formerly(0), "ReplicationControllerSpec.template.spec.terminationGracePeriodSeconds"},
	{formerly("Unconfined"), "SeccompProfile.type"}, // It would turn seccomp off.
	{defaults(""), "SeccompProfile.localhostProfile EmptyDirVolumeSource.medium"},
	{agreed("/dev/termination-log"), "Container.terminationMessagePath"},
	{implies("File"), "Container.terminationMessagePolicy"},
	{agreed("TCP"), "{Container,Service,Endpoint,NetworkPolicy}Port.protocol"},
	{agreed(1), "Probe.{successThreshold,timeoutSeconds}"},
	{agreed(3), "Probe.failureThreshold"},
	{agreed(10), "Probe.periodSeconds"},
	{agreed("HTTP"), "HTTPGetAction.scheme"},
	{implies("/"), "HTTPGetAction.path"},
	{agreed("v1"), "ObjectFieldSelector.apiVersion"},
	{all(defaults("1"), implies("0")), "ResourceFieldSelector.divisor"},
	{defaults("Equal"), "Toleration.operator"},
	{defaults(1), "TopologySpreadConstraint.maxSkew"},
	{defaults("DoNotSchedule"), "TopologySpreadConstraint.whenUnsatisfiable"},

	// Defaults of volumes and storage.
	{defaults("None"), "VolumeMount.mountPropagation"},
	{all(defaults("0644"), implies(0o644)), "{ConfigMap,Secret,DownwardAPI,Projected}VolumeSource.defaultMode"},
	{agreed(3600), "ServiceAccountTokenProjection.expirationSeconds"},
	{defaults(false), "{PersistentVolumeClaim,AzureDisk,RBD,RBDPersistent}VolumeSource.readOnly"},
	{implies("Shared"), "AzureDiskVolumeSource.kind"},
	{implies("ReadWrite"), "AzureDiskVolumeSource.cachingMode"},
	{implies(""), "HostPathVolumeSource.type"},
	{implies(0), "ISCSI{,Persistent}VolumeSource.lun"},
	{agreed("default"), "ISCSI{,Persistent}VolumeSource.iscsiInterface"},
	{agreed("admin"), "RBD{,Persistent}VolumeSource.user"},
	{agreed("rbd"), "RBD{,Persistent}VolumeSource.pool"},
	{agreed("Retain"), "PersistentVolumeSpec.persistentVolumeReclaimPolicy"},
	{agreed("Filesystem"), "PersistentVolumeSpec.volumeMode"},
	{implies("Filesystem"), "PersistentVolumeClaimSpec.volumeMode"},
	{defaults("default"), "PersistentVolumeSpec.claimRef.namespace StatefulSetSpec.volumeClaimTemplates.metadata.namespace"},
	{agreed("Delete"), "StorageClass.reclaimPolicy"},
	{agreed("Immediate"), "StorageClass.volumeBindingMode"},
	{defaults(true), "StorageClass.allowVolumeExpansion"},
	{implies(true), "CSIDriverSpec.attachRequired"},
	{implies(false), "CSIDriverSpec.{podInfoOnMount,storageCapacity,requiresRepublish,seLinuxMount,preventPodSchedulingIfMissing}"},
	{fills(`["Persistent"]`), "CSIDriverSpec.volumeLifecycleModes"},
	{implies("ReadWriteOnceWithFSType"), "CSIDriverSpec.fsGroupPolicy"},

	// Defaults of workloads.
	{implies(1), "{Deployment,StatefulSet,ReplicaSet}Spec.replicas Job.spec.parallelism RollingUpdate{DaemonSet,StatefulSetStrategy}.maxUnavailable"},
	{agreed(1), "ReplicationControllerSpec.replicas CronJobSpec.failedJobsHistoryLimit"},
	{defaults(0), "{Deployment,DaemonSet,StatefulSet,ReplicationController}Spec.minReadySeconds CronJobSpec.startingDeadlineSeconds"},
	{defaults(false), "DeploymentSpec.paused"},
	{agreed(600), "DeploymentSpec.progressDeadlineSeconds"},
	{agreed(10), "{Deployment,DaemonSet}Spec.revisionHistoryLimit"},
	{implies(10), "StatefulSetSpec.revisionHistoryLimit"},
	{agreed("RollingUpdate"), "{Deployment,DaemonSetUpdate,StatefulSetUpdate}Strategy.type"},
	{agreed("25%"), "RollingUpdateDeployment.{maxSurge,maxUnavailable}"},
	{all(defaults("0"), implies(0)), "RollingUpdateDaemonSet.maxSurge"},
	{defaults("1"), "RollingUpdateDaemonSet.maxUnavailable"},
	{agreed(0), "RollingUpdateStatefulSetStrategy.partition"},
	{implies(0), "StatefulSetOrdinals.start"},
	{implies("OrderedReady"), "StatefulSetSpec.podManagementPolicy"},
	{agreed("Retain"), "StatefulSetPersistentVolumeClaimRetentionPolicy.{whenDeleted,whenScaled}"},
	{defaults("Never"), "JobSpec.template.spec.restartPolicy"},
	{defaults(1), "JobSpec.{completions,parallelism}"},
	{defaults(6), "JobSpec.backoffLimit"},
	{implies(6), "Job.spec.backoffLimit"},
	{implies("NonIndexed"), "Job.spec.completionMode"},
	{implies(false), "Job.spec.{suspend,manualSelector}"},
	{agreed("True"), "PodFailurePolicyOnPodConditionsPattern.status"},
	{agreed("Allow"), "CronJobSpec.concurrencyPolicy"},
	{agreed(false), "CronJobSpec.suspend"},
	{agreed(3), "CronJobSpec.successfulJobsHistoryLimit"},

	// Defaults of autoscalers.
	{agreed(1), "HorizontalPodAutoscalerSpec.minReplicas"},
	{implies("Max"), "HPAScalingRules.selectPolicy"},
	{implies(0), "HorizontalPodAutoscalerBehavior.scaleUp.stabilizationWindowSeconds"},
	{fills(`[{"periodSeconds":15,"type":"Pods","value":4},{"periodSeconds":15,"type":"Percent","value":100}]`), "HorizontalPodAutoscalerBehavior.scaleUp.policies"},
	{fills(`[{"periodSeconds":15,"type":"Percent","value":100}]`), "HorizontalPodAutoscalerBehavior.scaleDown.policies"},
	{fills(fmt.Sprintf(cpuTarget.Shorthand.Template, cpuTarget.Former)), "HorizontalPodAutoscalerSpec.metrics"},

	// Defaults of networking.
	{agreed("ClusterIP"), "ServiceSpec.type"},
	{agreed("None"), "ServiceSpec.sessionAffinity"},
	{defaults(false), "ServiceSpec.publishNotReadyAddresses"},
	{agreed(true), "ServiceSpec.allocateLoadBalancerNodePorts"},
	{implies("Cluster"), "ServiceSpec.internalTrafficPolicy IngressClassParametersReference.scope"},
	{implies(10800), "ClientIPConfig.timeoutSeconds"},
	{implies(""), "discovery/EndpointPort.name"},
	{defaults("default"), "Endpoint.targetRef.namespace"},
	{defaults("ImplementationSpecific"), "HTTPIngressPath.pathType"},

	// Defaults of the other kinds.
	{agreed("Opaque"), "Secret.type"},
	{defaults(true), "ServiceAccount.automountServiceAccountToken"},
	{defaults("default"), "rbac/Subject.namespace default_service_account{_v1,}.metadata.name"},
	{implies("rbac.authorization.k8s.io"), "RoleRef.apiGroup"},
	{agreed("Fail"), "{MutatingWebhook,ValidatingWebhook,ValidatingAdmissionPolicySpec}.failurePolicy"},
	{agreed("Equivalent"), "{Mutating,Validating}Webhook.matchPolicy"},
	{implies("Equivalent"), "MatchResources.matchPolicy"},
	{agreed(10), "{Mutating,Validating}Webhook.timeoutSeconds"},
	{agreed("Never"), "MutatingWebhook.reinvocationPolicy"},
	{agreed("*"), "Rule.scope"},
	{agreed(443), "ServiceReference.port"},
	{defaults(false), "APIServiceSpec.insecureSkipTLSVerify PriorityClass.globalDefault"},
	{defaults(""), "PriorityClass.description"},
	{agreed("PreemptLowerPriority"), "PriorityClass.preemptionPolicy"},
	{implies(0), "PriorityClass.value {Limited,Exempt}PriorityLevelConfiguration.lendablePercent ExemptPriorityLevelConfiguration.nominalConcurrencyShares"},
	{implies(30), "LimitedPriorityLevelConfiguration.nominalConcurrencyShares"},
	{implies(64), "QueuingConfiguration.queues"},
	{implies(8), "QueuingConfiguration.handSize"},
	{implies(50), "QueuingConfiguration.queueLengthLimit"},
	{implies(1000), "FlowSchemaSpec.matchingPrecedence"},
	{fills(`{"strategy":"None"}`), "CustomResourceDefinitionSpec.conversion"},
	{implies("ExactCount"), "{ExactDevice,DeviceSub}Request.allocationMode"},

	// The one resource that is written with attributes.
	{attribute, "ValidatingAdmissionPolicy.*"},
	{wrappedIn("label_selector"), "ValidatingAdmissionPolicySpec.matchConstraints.objectSelector"},
}
