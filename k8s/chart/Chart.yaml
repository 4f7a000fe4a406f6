apiVersion: v2
name: ringcache-operator
description: Runs ringcache clusters, a distributed read cache in front of S3 and file systems.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.29.0-0"
annotations:
  licenses: Apache-2.0
