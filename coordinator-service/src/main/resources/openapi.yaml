openapi: 3.0.3
info:
  title: ringcache
  version: "1"
  description: >-
    Jobs, workers, mounts and the ring. Any coordinator answers. A coordinator that listens only on
    loopback answers a GET without the token, unless S3 requests must be signed.
servers:
  - url: /api/v1
security:
  - token: []
paths:
  /jobs:
    get:
      operationId: listJobs
      summary: List the jobs, oldest first
      parameters:
        - {name: type, in: query, schema: {$ref: "#/components/schemas/JobType"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/JobState"}}
      responses:
        "200":
          description: The jobs, without their failed files
          content:
            application/json:
              schema:
                type: object
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        default: {$ref: "#/components/responses/Message"}
    post:
      operationId: submitJob
      summary: Start a job (201), or join the unfinished one for that type and path (200)
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JobRequest"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Message"}
  /jobs/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getJob
      summary: Show a job's progress
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Message"}
  /jobs/{id}/stop:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    post:
      operationId: stopJob
      summary: Stop a job, unless it has finished
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Message"}
  /workers:
    get:
      operationId: listWorkers
      summary: List the registered workers
      responses:
        "200":
          description: The workers
          content:
            application/json:
              schema:
                type: object
                properties:
                  workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        default: {$ref: "#/components/responses/Message"}
  /workers/{uuid}:
    parameters:
      - {name: uuid, in: path, required: true, schema: {type: string, format: uuid}}
    delete:
      operationId: removeWorker
      summary: Deregister a stopped worker. An unknown one is no error; a running one is 409.
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
  /mounts:
    get:
      operationId: listMounts
      summary: List the mounts, without their credentials
      responses:
        "200":
          description: The mounts
          content:
            application/json:
              schema:
                type: object
                properties:
                  mounts: {type: array, items: {$ref: "#/components/schemas/Mount"}}
        default: {$ref: "#/components/responses/Message"}
  /mounts/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    put:
      operationId: putMount
      summary: Check that the UFS can be read, then add the mount or replace it
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MountRequest"}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
    delete:
      operationId: removeMount
      summary: Stop serving a mount
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
  /ring:
    get:
      operationId: getRing
      summary: Show the ring's settings and shares
      responses:
        "200":
          description: The ring
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Ring"}
        default: {$ref: "#/components/responses/Message"}
    patch:
      operationId: setRing
      summary: Change the ring's settings, by the names that `ring set` takes. The cache is kept.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: true, example: {virtual-nodes: 500}}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
  /drains:
    post:
      operationId: startDrain
      summary: Start draining workers, unless they are already. /workers shows when they are DRAINED.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [workers]
              properties:
                workers: {type: array, items: {type: string, format: uuid}}
                force: {type: boolean, description: Go ahead even if no worker is left in the ring}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
  /drains/{uuid}:
    parameters:
      - {name: uuid, in: path, required: true, schema: {type: string, format: uuid}}
    delete:
      operationId: cancelDrain
      summary: Put a draining or drained worker back into the ring
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Message"}
  /traffic:
    get:
      operationId: getTraffic
      summary: Show the totals of each worker that answers, since its start
      responses:
        "200":
          description: The totals, by UUID
          content:
            application/json:
              schema:
                type: object
                properties:
                  workers:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        readBytes: {type: integer, format: int64}
                        hitBytes: {type: integer, format: int64}
                        fallbacks: {type: integer, format: int64}
                        uptimeMillis: {type: integer, format: int64}
        default: {$ref: "#/components/responses/Message"}
  /stripes:
    get:
      operationId: getStripes
      summary: Show who owns a file's stripes, and how much of each is cached there
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
        - {name: first, in: query, schema: {type: integer, format: int64, minimum: 0, default: 0}}
      responses:
        "200":
          description: The stripes from the first on. cachedBytes is null if the owner does not answer.
          content:
            application/json:
              schema:
                type: object
                properties:
                  path: {type: string}
                  size: {type: integer, format: int64}
                  stripeCount: {type: integer, format: int64}
                  stripes:
                    type: array
                    maxItems: 1024
                    items:
                      type: object
                      properties:
                        offset: {type: integer, format: int64}
                        length: {type: integer, format: int64}
                        workerId: {type: string, format: uuid}
                        address: {type: string}
                        status: {type: string, enum: [ONLINE, OFFLINE]}
                        cachedBytes: {type: integer, format: int64, nullable: true}
        default: {$ref: "#/components/responses/Message"}
  /targets:
    get:
      operationId: listTargets
      summary: List the workers' web ports, for Prometheus' HTTP service discovery
      responses:
        "200":
          description: A group for each registered worker
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties:
                    targets: {type: array, items: {type: string}}
                    labels: {type: object, additionalProperties: {type: string}}
        default: {$ref: "#/components/responses/Message"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "What `ringcache token` prints. With --read-only, it allows only GET."}
  responses:
    Job:
      description: The job
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
    Message:
      description: What was done; or, with an error's status, the cause and the next step
      content:
        application/json:
          schema:
            type: object
            required: [message]
            properties:
              message: {type: string}
  schemas:
    JobType: {type: string, enum: [LOAD, FREE]}
    JobState: {type: string, enum: [WAITING, RUNNING, SUCCEEDED, FAILED, STOPPED]}
    JobRequest:
      type: object
      description: A free takes only the type and the path.
      required: [type, path]
      additionalProperties: false
      properties:
        type: {$ref: "#/components/schemas/JobType"}
        path: {type: string, description: "/NAME/key or a UFS URI, of a file or a folder"}
        skipIfExists: {type: boolean}
        verify: {type: boolean}
        metadataOnly: {type: boolean}
        bandwidth:
          description: Bytes a second for each worker, as a number or as a size such as 100MB
          oneOf: [{type: string}, {type: integer, format: int64, minimum: 1024}]
        fileFilterRegx: {type: string, description: An RE2 pattern for a whole name or cache path}
    Job:
      type: object
      description: A free has bytesFreed. A load has the fields after it.
      required: [id, type, path, state, message, submittedAt]
      properties:
        id: {type: string, description: The same for each job of one type and path}
        type: {$ref: "#/components/schemas/JobType"}
        path: {type: string}
        state: {$ref: "#/components/schemas/JobState"}
        message: {type: string, description: Why it failed or is making another pass}
        submittedAt: {type: string, format: date-time}
        startedAt: {type: string, format: date-time, nullable: true}
        endedAt: {type: string, format: date-time, nullable: true}
        bytesFreed: {type: integer, format: int64}
        skipIfExists: {type: boolean}
        verify: {type: boolean}
        metadataOnly: {type: boolean}
        bandwidth: {type: integer, format: int64, description: 0 for no limit}
        fileFilterRegx: {type: string}
        pass: {type: integer}
        filesProcessed: {type: integer, format: int64, description: In the current pass}
        filesFailed: {type: integer, format: int64, description: In the current pass}
        bytesProcessed: {type: integer, format: int64, description: In the current pass}
        bytesLoaded: {type: integer, format: int64, description: In all passes}
        bytesPerSecond: {type: integer, format: int64}
        totalFiles: {type: integer, format: int64, description: Absent until counted}
        totalBytes: {type: integer, format: int64, description: Absent until counted}
        failedFiles:
          type: array
          maxItems: 100
          items:
            type: object
            properties:
              path: {type: string}
              cause: {type: string}
    Worker:
      type: object
      properties:
        id: {type: string, format: uuid}
        host: {type: string}
        status: {type: string, enum: [ONLINE, OFFLINE, DRAINING, DRAINED]}
        dataPort: {type: integer}
        webPort: {type: integer}
        capacityBytes: {type: integer, format: int64}
    MountRequest:
      type: object
      required: [ufsUri]
      additionalProperties: false
      properties:
        ufsUri: {type: string}
        options: {type: object, additionalProperties: {type: string}}
        immutable: {type: boolean}
    Mount:
      type: object
      properties:
        path: {type: string}
        ufsUri: {type: string}
        immutable: {type: boolean}
        hasCredentials: {type: boolean}
        options: {type: object, additionalProperties: {type: string}}
        error: {type: string, description: Why the mount's record cannot be read}
    Ring:
      type: object
      properties:
        settings:
          type: object
          properties:
            mode: {type: string, enum: [dynamic, static]}
            provider: {type: string, enum: [DEFAULT, CAPACITY]}
            virtualNodes: {type: integer}
            referenceCapacityBytes: {type: integer, format: int64}
            stripeBytes: {type: integer, format: int64}
            pageBytes: {type: integer}
        imbalance: {type: number}
        offlineShare: {type: number}
        lostWorkers: {type: integer, description: Workers that left the ring without a drain or a removal}
        handoff:
          type: object
          properties:
            pendingWorkers: {type: integer, description: 0 when the handoff is over}
            pendingBytes: {type: integer, format: int64}
            obstacles: {type: array, items: {type: string}}
        workers:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Worker"
              - type: object
                properties:
                  share: {type: number}
                  fairShare: {type: number}
                  cachedBytes: {type: integer, format: int64, nullable: true}
                  toMoveBytes: {type: integer, format: int64, nullable: true}
