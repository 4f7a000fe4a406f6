# The source of ../manifests/ringcache.yaml:
#   ringcache-operator render <k8s/examples/plain.yaml >k8s/manifests/ringcache.yaml
apiVersion: ringcache.io/v1alpha1
kind: RingCacheCluster
metadata:
  name: cache
  namespace: ringcache
spec:
  image: ringcache
  imageTag: 0.1.0-SNAPSHOT
  etcd:
    auth: false
