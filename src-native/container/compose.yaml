# Three workers and a coordinator on one machine, in front of a folder. See docs/containers.md.

x-service: &service
  image: ${RINGCACHE_IMAGE:-ringcache}
  read_only: true
  tmpfs: [/tmp]
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on: [etcd]

x-environment: &environment
  RINGCACHE_ETCD_ENDPOINTS: http://etcd:2379
  RINGCACHE_CLUSTER_SECRET: ${CLUSTER_SECRET:?make one with openssl rand -hex 32}
  RINGCACHE_S3_ACCESS_KEY: ${S3_ACCESS_KEY:?make one with openssl rand -hex 10}
  RINGCACHE_S3_SECRET_KEY: ${S3_SECRET_KEY:?make one with openssl rand -hex 20}
  RINGCACHE_WORKER_PAGE_STORE_SIZES: ${CACHE_SIZE:-10GB}

x-data: &data ${DATA:?set DATA to the absolute path of the folder to serve}:/data:ro

services:
  etcd:
    image: quay.io/coreos/etcd:v3.5.21
    command:
      - etcd
      - --data-dir=/var/lib/etcd
      - --listen-client-urls=http://0.0.0.0:2379
      - --advertise-client-urls=http://etcd:2379
      - --auto-compaction-retention=1h
    restart: unless-stopped
    volumes: [etcd:/var/lib/etcd]

  coordinator:
    <<: *service
    command: [coordinator]
    environment: *environment
    volumes: [*data]
    ports: ["127.0.0.1:19999:19999"]

  worker-1:
    <<: *service
    command: [worker, -Dringcache.worker.hostname=worker-1]
    environment: *environment
    volumes: [*data, worker-1:/var/lib/ringcache]
    ports: ["127.0.0.1:29998:29998"]

  worker-2:
    <<: *service
    command: [worker, -Dringcache.worker.hostname=worker-2]
    environment: *environment
    volumes: [*data, worker-2:/var/lib/ringcache]

  worker-3:
    <<: *service
    command: [worker, -Dringcache.worker.hostname=worker-3]
    environment: *environment
    volumes: [*data, worker-3:/var/lib/ringcache]

volumes:
  etcd:
  worker-1:
  worker-2:
  worker-3:
