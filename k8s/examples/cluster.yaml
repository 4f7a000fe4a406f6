apiVersion: ringcache.io/v1alpha1
kind: RingCacheCluster
metadata:
  name: cache
  namespace: ringcache
spec:
  image: registry.example.com/ringcache
  imageTag: 0.1.0-SNAPSHOT
  properties:
    ringcache.metadata.ttl: 5min
  worker:
    count: 3
    pagestore:
      size: 100Gi
    resources:
      requests: {cpu: 2, memory: 8Gi}
      limits: {memory: 8Gi}
  mounts:
    - path: /data
      ufsUri: s3://my-bucket/datasets
      secretName: my-bucket-keys
