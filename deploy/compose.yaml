# In this folder: cp env.example .env, fill it in, then docker compose up --detach --build
name: sotka

x-sotka: &sotka
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://sotka@db/sotka
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?задайте его в deploy/.env}
    SOTKA_DATA_DIR: /data
    SOTKA_HTTP: 0.0.0.0:8080
  depends_on:
    db:
      condition: service_healthy
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local

services:
  bot:
    <<: *sotka
    # Loopback only: a reverse proxy publishes the webhook and leaves /metrics private.
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["backups:/backups:ro"]
    stop_grace_period: 30s

  backup:
    <<: *sotka
    entrypoint: [sh, -c, "while :; do daily-backup /backups; sleep 600; done"]
    volumes: ["backups:/backups"]
    healthcheck:
      test: [CMD-SHELL, "find /backups -name 'sotka-*.backup' -mmin -1560 | grep -q ."]
      interval: 10m
      start_period: 15m

  db:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: sotka
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while it initialises, the image runs a temporary server on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sotka]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *logging

volumes:
  database:
  backups:
