# Keeps two servers ready beyond those that have a match.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tidepool
spec:
  fleetName: tidepool
  policy:
    type: Buffer
    buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
