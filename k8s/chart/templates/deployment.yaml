apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "ringcache.labels" . | nindent 4 }}
spec:
  # Clusters serve without the operator, so one at a time is enough.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "ringcache.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ringcache.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      enableServiceLinks: false
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ printf "%s:%s" .Values.image (.Values.imageTag | default .Chart.AppVersion | toString) | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args: [{{ printf "-Xmx%s" .Values.maxHeap | quote }}]
          {{- if not .Values.watchAllNamespaces }}
          env:
            - name: QUARKUS_OPERATOR_SDK_NAMESPACES
              value: {{ include "ringcache.namespaces" . | quote }}
          {{- end }}
          ports:
            - {name: web, containerPort: 8080}
          # The health of its watches. A restart is the cure for one that has stopped.
          startupProbe:
            httpGet: {path: /q/health, port: web}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /q/health, port: web}
            periodSeconds: 20
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory}
