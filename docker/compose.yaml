# A playtest: the server, bots and Prometheus. docs/operations.md is its manual.
#
#   docker compose -f docker/compose.yaml up --build --detach
#   docker compose -f docker/compose.yaml exec server tidepool-ctl token --player ann --invite
name: tidepool

x-tidepool: &tidepool
  image: tidepool
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  secrets:
    <<: *tidepool
    build: {context: .., dockerfile: docker/Dockerfile}
    entrypoint: [tidepool-make-secrets, /secrets]
    healthcheck: {disable: true}
    volumes: ["secrets:/secrets"]

  server:
    <<: *tidepool
    depends_on:
      secrets: {condition: service_completed_successfully}
    environment:
      TIDEPOOL_GAME: /game/${GAME_FILE:-game.toml}
      TIDEPOOL_KEY_FILE: /secrets/server.key
      TIDEPOOL_ADMIN_TOKEN_FILE: /secrets/admin.token
      TIDEPOOL_RECORD: ${RECORD:+/recordings}
      TIDEPOOL_LOG_FORMAT: ${LOG_FORMAT:-text}
    ports: ["${PORT:-7777}:7777/udp", "127.0.0.1:7780:7780"]
    restart: on-failure
    volumes: ["${GAME_FOLDER:-../server/arena/game}:/game:ro", "secrets:/secrets:ro", "recordings:/recordings"]

  bots:
    <<: *tidepool
    depends_on:
      server: {condition: service_healthy}
    entrypoint: [tidepool-client, --connect, "server:7777", --bots, "${BOTS:-8}", --token-file, /secrets/bots.token]
    healthcheck: {disable: true}
    restart: unless-stopped
    volumes: ["secrets:/secrets:ro"]

  prometheus:
    image: prom/prometheus:v2.53.4
    depends_on: [server]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    volumes: ["./prometheus.yml:/etc/prometheus/prometheus.yml:ro", "secrets:/secrets:ro", "metrics:/prometheus"]

volumes:
  secrets:
  recordings:
  metrics:
