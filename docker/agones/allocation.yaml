# Finds a place for one player: in a match that has room, or else on a fresh server.
# The player's token must name the gameServerName of its status.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels: {agones.dev/fleet: tidepool}
      matchExpressions:
        - {key: tidepool/retired, operator: DoesNotExist}
      gameServerState: Allocated
      counters:
        players: {minAvailable: 1}
    - matchLabels: {agones.dev/fleet: tidepool}
      gameServerState: Ready
