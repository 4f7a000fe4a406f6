# What a RingCacheCluster's spec is laid over. An empty text means "not set".
image: ringcache
imageTag: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []
serviceAccountName: ""
properties: {}
coordinator:
  count: 1
  resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  nodeSelector: {}
  tolerations: []
worker:
  count: 3
  resources: {requests: {cpu: 500m, memory: 1Gi}}
  nodeSelector: {}
  tolerations: []
  onePerNode: true
  chownHostPaths: true
  useExternalId: false
  systemInfo: {hostPath: ""}
  pagestore: {type: "", hostPath: "", size: 10Gi, reservedSize: "", storageClass: null}
workerGroups: []
drain: {timeoutSeconds: 21600, offlineTimeoutSeconds: 120}
s3: {anonymous: false, keysSecretName: "", serviceType: ClusterIP, preferSameNode: false}
tls: {secretName: ""}
mounts: []
etcd:
  replicaCount: 3
  auth: true
  image: quay.io/coreos/etcd:v3.5.21
  size: 4Gi
  storageClass: null
  resources: {requests: {cpu: 100m, memory: 256Mi}}
  nodeSelector: {}
  tolerations: []
  external: {endpoints: [], secretName: "", tlsSecretName: "", clientCertificate: false}
