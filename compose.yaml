# Caddy in front of two Tokenflip processes on one Redis. docs/hosting.md says what to put in .env.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: { soft: 131072, hard: 131072 }
  logging:
    driver: local # Rotated, which Docker's default is not.

x-server: &server
  <<: *service
  build: .
  environment:
    TOKENFLIP_REDIS: "redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env to the output of openssl rand -hex 24}@redis:6379"
    TOKENFLIP_PUBLIC_URL: "https://${TOKENFLIP_DOMAIN:?Set TOKENFLIP_DOMAIN in .env, such as dice.example.org}"
    TOKENFLIP_HOST_KEY: "${TOKENFLIP_HOST_KEY:-}"
    TOKENFLIP_RATE_LIMIT: "${TOKENFLIP_RATE_LIMIT:-}"
  networks: [inside]
  read_only: true
  cap_drop: [ALL]
  depends_on:
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8420/healthz')"]
    interval: 10s
    timeout: 8s
    start_period: 20s

services:
  redis:
    <<: *service
    image: redis:7-alpine
    command:
      [
        redis-server,
        /etc/redis.conf,
        --requirepass,
        "${REDIS_PASSWORD:-}",
        --maxmemory,
        "${REDIS_MEMORY:-1gb}",
      ]
    environment:
      REDISCLI_AUTH: "${REDIS_PASSWORD:-}"
    networks: [inside]
    volumes:
      - ./deploy/redis.conf:/etc/redis.conf:ro
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 60s

  server-1: *server
  server-2: *server

  caddy:
    <<: *service
    image: caddy:2-alpine
    environment:
      TOKENFLIP_DOMAIN: "${TOKENFLIP_DOMAIN:-}"
      TOKENFLIP_SERVERS: server-1:8420 server-2:8420
      CADDY_OPTIONS: "${CADDY_OPTIONS:-}"
    networks: [inside, outside]
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    # Not on their health: a server whose Redis is full is unhealthy, and must still show its tables.
    depends_on: [server-1, server-2]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s

networks:
  inside: { internal: true }
  outside: {}

volumes:
  redis: {}
  caddy: {}
