# Put DISCORD_TOKEN in .env, then: docker compose up -d
# Needs Docker Compose 2.20 or newer.
name: dicewarden

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

services:
  bot:
    <<: *service
    build: .
    env_file: .env
    volumes:
      - data:/data
    # Long enough to finish the actions that are in flight.
    stop_grace_period: 45s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres: {condition: service_healthy, required: false}

  # Off unless .env has COMPOSE_PROFILES=postgres. It publishes no port.
  postgres:
    <<: *service
    profiles: [postgres]
    image: postgres:15
    environment:
      POSTGRES_USER: dicewarden
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    stop_grace_period: 45s
    healthcheck:
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1, --username, dicewarden]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
