# A playtest: the server, bots and Prometheus. docs/operations.md is its manual. It needs Compose 1.29 or later.
#
#   docker compose -f docker/compose.yaml up --build --detach
#   docker compose -f docker/compose.yaml exec server tidepool-ctl token --player ann --invite \
#     --link http://localhost:7778/

x-logging: &logging
  driver: json-file
  options: {max-size: 10m, max-file: "5"}

x-tidepool: &tidepool
  image: tidepool
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

services:
  secrets:
    <<: *tidepool
    build: {context: .., dockerfile: docker/Dockerfile}
    entrypoint: [tidepool-make-secrets, /secrets, /bot-secrets, /prometheus-secrets]
    healthcheck: {disable: true}
    volumes: ["secrets:/secrets", "bot-secrets:/bot-secrets", "prometheus-secrets:/prometheus-secrets"]

  server:
    <<: *tidepool
    depends_on:
      secrets: {condition: service_completed_successfully}
    # The shell reads RECORD, since only recent versions of Compose have the :+ form.
    entrypoint: [sh, -c, 'TIDEPOOL_RECORD=$${RECORD:+/recordings} exec tidepool-server "$$@"', sh]
    environment:
      TIDEPOOL_GAME: /game/${GAME_FILE:-game.toml}
      TIDEPOOL_KEY_FILE: /secrets/server.key
      TIDEPOOL_ADMIN_TOKEN_FILE: /secrets/admin.token
      TIDEPOOL_WEB: 0.0.0.0:7778
      TIDEPOOL_WEB_PROXY: ${WEB_PROXY:-}
      RECORD: ${RECORD:-}
      TIDEPOOL_LOG_FORMAT: ${LOG_FORMAT:-text}
    ports: ["${PORT:-7777}:7777/udp", "${WEB_PORT:-7778}:7778", "127.0.0.1:7780:7780"]
    restart: unless-stopped
    stop_grace_period: 30s # Longer than the game's stop_timeout, so that saves can finish.
    volumes: ["${GAME_FOLDER:-../examples/arena/game}:/game:ro", "secrets:/secrets:ro", "recordings:/recordings"]

  bots:
    <<: *tidepool
    depends_on:
      server: {condition: service_healthy}
    entrypoint: [tidepool-client, --connect, "server:7777", --bots, "${BOTS:-8}", --token-file, /secrets/bots.token]
    healthcheck: {disable: true}
    restart: unless-stopped
    volumes: ["bot-secrets:/secrets:ro"]

  prometheus:
    image: prom/prometheus:v2.53.4
    depends_on: [server]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    logging: *logging
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus-secrets:/secrets:ro
      - metrics:/prometheus

volumes:
  secrets:
  bot-secrets:
  prometheus-secrets:
  recordings:
  metrics:
