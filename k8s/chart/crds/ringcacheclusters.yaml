# The schema has no defaults, so that a worker group inherits whatever it leaves out.
# They are in the operator's defaults.yaml, and in docs/kubernetes.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ringcacheclusters.ringcache.io
spec:
  group: ringcache.io
  scope: Namespaced
  names:
    kind: RingCacheCluster
    plural: ringcacheclusters
    singular: ringcachecluster
    shortNames: [ringcache]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Online, type: integer, jsonPath: .status.onlineWorkers}
        - {name: Desired, type: integer, jsonPath: .status.desiredWorkers}
        - {name: Imbalance, type: string, jsonPath: .status.imbalance}
        - {name: Progress, type: string, jsonPath: '.status.conditions[?(@.type=="Progressing")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: A ringcache cluster, with its workers, its coordinators and its etcd.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,28}[a-z0-9])?$')
              message: the name must be up to 30 lower-case letters, digits and hyphens, and start with a letter
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - rule: self.?etcd.?replicaCount.orValue(3) == oldSelf.?etcd.?replicaCount.orValue(3)
                  message: etcd.replicaCount is fixed when a cluster is created
                - rule: self.?etcd.?auth.orValue(true) == oldSelf.?etcd.?auth.orValue(true)
                  message: etcd.auth is fixed when a cluster is created
                - rule: self.?etcd.?external.hasValue() == oldSelf.?etcd.?external.hasValue()
                  message: a cluster cannot change between a managed and an external etcd
              properties:
                image: {description: The ringcache image., type: string, pattern: '^\S+$'}
                imageTag: {description: Its tag. Leave it out if image has a tag or a digest., type: string, pattern: '^\w[\w.-]{0,127}$'}
                imagePullPolicy: {type: string, enum: [Always, IfNotPresent, Never]}
                imagePullSecrets:
                  type: array
                  items: &name {type: string, maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'}
                serviceAccountName:
                  <<: *name
                  description: The account of the workers and coordinators, for a cloud's workload identity.
                properties:
                  description: Properties for every process, each starting with ringcache. or alluxio.
                  type: object
                  maxProperties: 256
                  additionalProperties: {type: string, maxLength: 4096}
                coordinator:
                  type: object
                  properties:
                    count: {type: integer, minimum: 1, maximum: 9}
                    resources: &resources
                      description: Replaces the default whole. A service's heap is half of its memory limit.
                      type: object
                      properties:
                        requests: &quantities
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: '^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$'
                        limits: *quantities
                    nodeSelector: &nodeSelector
                      type: object
                      additionalProperties: {x-kubernetes-int-or-string: true}
                    tolerations: &tolerations
                      type: array
                      items:
                        type: object
                        properties:
                          key: {type: string}
                          operator: {type: string, enum: [Exists, Equal]}
                          value: {type: string}
                          effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                          tolerationSeconds: {type: integer, format: int64}
                worker: &worker
                  type: object
                  properties:
                    count: {description: Lowering it drains the workers that leave., type: integer, minimum: 0, maximum: 1000}
                    resources: *resources
                    nodeSelector: *nodeSelector
                    tolerations: *tolerations
                    onePerNode: {description: Whether each worker must have a node to itself., type: boolean}
                    chownHostPaths: {description: Whether an init container gives the host paths to user 1000., type: boolean}
                    useExternalId:
                      type: boolean
                      x-kubernetes-validations:
                        - rule: "!self"
                          message: true is not supported; remove it, since a worker keeps its UUID by default
                    systemInfo:
                      type: object
                      properties:
                        hostPath: &hostPath
                          description: A folder of the node.
                          type: string
                          maxLength: 1024
                          pattern: '^/[^/]'
                    pagestore:
                      type: object
                      properties:
                        type: {description: 'By default hostPath if that field is set, else a claim.', type: string, enum: [hostPath, persistentVolumeClaim]}
                        hostPath: {description: 'Folders of the node, comma-separated.', type: string, pattern: '^/[^/,][^,]*(, */[^/,][^,]*)*$'}
                        size:
                          description: The cache's size, or one for each host path, comma-separated.
                          type: string
                          pattern: '^[0-9]{1,7}(\.[0-9]{1,3})?[MGT]i?B?(, *[0-9]{1,7}(\.[0-9]{1,3})?[MGT]i?B?)*$'
                        reservedSize: &size
                          description: What a claim has beyond the cache's size.
                          type: string
                          pattern: '^[0-9]{1,6}(\.[0-9]{1,3})?[MGT]i?B?$'
                        storageClass: {type: string}
                workerGroups:
                  description: Workers that differ. Each group inherits from spec.worker, which then makes no pods itself.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    properties:
                      name: {description: 'By default group1, group2 and so on.', type: string, pattern: '^[a-z]([-a-z0-9]{0,10}[a-z0-9])?$'}
                      worker: *worker
                drain:
                  type: object
                  properties:
                    timeoutSeconds: {description: How long a drain may take before its pods go anyway., type: integer, minimum: 1, maximum: 31536000}
                    offlineTimeoutSeconds: {description: How long a dead worker that is to leave has to come back and drain., type: integer, minimum: 0, maximum: 31536000}
                s3:
                  type: object
                  properties:
                    anonymous: {description: Lets anyone who can reach a worker read., type: boolean}
                    keysSecretName:
                      <<: *name
                      description: A Secret whose entry `keys` is a file of further key pairs, as for s3.keys.file.
                    serviceType: {type: string, enum: [ClusterIP, NodePort, LoadBalancer]}
                    preferSameNode: {description: Sends a client to the worker on its own node. Needs Kubernetes 1.34., type: boolean}
                tls:
                  type: object
                  required: [secretName]
                  properties:
                    secretName:
                      <<: *name
                      description: A Secret with tls.crt, tls.key and ca.crt.
                mounts:
                  type: array
                  maxItems: 256
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [path]
                  items:
                    type: object
                    required: [path, ufsUri]
                    x-kubernetes-validations:
                      - rule: "(has(self.claimName) ? 1 : 0) + (has(self.hostPath) ? 1 : 0) == (self.ufsUri.startsWith('/') ? 1 : 0)"
                        message: a directory needs one of claimName and hostPath, and an S3 URI takes neither
                    properties:
                      path: {description: '/NAME, where NAME is the bucket that serves it.', type: string, pattern: '^/[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?$'}
                      ufsUri: {description: 's3://bucket/prefix, or the folder at which the pods get the volume.', type: string, maxLength: 2048, pattern: '^(s3a?://|/)[^/]'}
                      options:
                        description: As for `mount add`. Keys belong in a Secret.
                        type: object
                        additionalProperties: {type: string}
                      immutable: {type: boolean}
                      secretName:
                        <<: *name
                        description: A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                      claimName: *name
                      hostPath: *hostPath
                etcd:
                  type: object
                  properties:
                    replicaCount: {type: integer, enum: [1, 3]}
                    auth: {type: boolean}
                    image: {type: string, pattern: '^\S+$'}
                    size:
                      <<: *size
                      description: The size of each member's claim.
                    storageClass: {type: string}
                    resources: *resources
                    nodeSelector: *nodeSelector
                    tolerations: *tolerations
                    external:
                      description: An etcd of your own, in place of the managed one.
                      type: object
                      required: [endpoints]
                      properties:
                        endpoints:
                          type: array
                          minItems: 1
                          items: {type: string, pattern: '^https?://[^/@, ]+$'}
                        secretName:
                          <<: *name
                          description: A Secret with username and password.
                        tlsSecretName:
                          <<: *name
                          description: A Secret with ca.crt.
                        clientCertificate: {description: Whether that Secret also has tls.crt and tls.key to show to etcd., type: boolean}
            status:
              type: object
              properties:
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
                desiredWorkers: {type: integer}
                onlineWorkers: {type: integer}
                imbalance: {description: The largest share of the ring over the fair share., type: string}
                departures:
                  type: array
                  items:
                    type: object
                    required: [pod, since]
                    properties:
                      pod: {type: string}
                      since: {type: string, format: date-time}
                      offlineSince: {type: string, format: date-time}
                mounts:
                  description: A fingerprint of each mount that the operator added.
                  type: object
                  additionalProperties: {type: string}
