# One match to a pod. It needs the secret "tidepool", which docs/hosting.md makes.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tidepool
spec:
  replicas: 2
  scheduling: Packed
  # An update leaves matches running. This marks their pods, so that no new players are sent there.
  allocationOverflow:
    labels: {tidepool/retired: "true"}
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP}
      # The server pings once a second, and only while its tick is not stuck. It loads its levels first.
      health: {initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3}
      counters:
        # The server sets the capacity to its max_players.
        players: {count: 0, capacity: 64}
      template:
        spec:
          securityContext: {fsGroup: 65534}
          containers:
            - name: tidepool
              image: tidepool # Name the one in your registry.
              env:
                - {name: TIDEPOOL_KEY_FILE, value: /secrets/server.key}
                - {name: TIDEPOOL_ADMIN_TOKEN_FILE, value: /secrets/admin.token}
                - {name: TIDEPOOL_LOG_FORMAT, value: json}
              resources:
                requests: {cpu: 250m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: secrets
              secret: {secretName: tidepool, defaultMode: 288} # 0440
