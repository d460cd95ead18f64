# One machine, with the CDN's origin in a folder. See README.md here for the first set-up.
name: packhouse

x-service: &service
  restart: unless-stopped
  # Docker's default never rotates a log, and each request is a line.
  logging: {driver: local, options: {max-size: 100m, max-file: "10"}}

x-packhouse: &packhouse
  <<: *service
  # `migrate` builds it. It is in no registry.
  image: packhouse
  pull_policy: never
  env_file: packhouse.env
  init: true
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

# These override packhouse.env, for the services that neither sign nor reach the CDN.
x-no-credentials: &no-credentials
  AWS_SECRET_ACCESS_KEY: ""
  PACKHOUSE_S3_SECRET_ACCESS_KEY: ""
  PACKHOUSE_CLOUDFLARE_ZONE: ""
  PACKHOUSE_CLOUDFLARE_TOKEN: ""
  PACKHOUSE_WEBHOOK_URL: ""
  PACKHOUSE_WEBHOOK_SECRET: ""

services:
  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: packhouse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, packhouse]
      interval: 2s
      retries: 30

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]

  migrate:
    <<: *packhouse
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [packhouse, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *packhouse
    volumes: [cdn:/srv/cdn:ro]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s

  # The only service that holds keys or writes the CDN.
  publisher:
    <<: *packhouse
    command: [celery, -q, -A, registry.site.celery, worker, -Q, publish, --concurrency, "3"]
    volumes: [cdn:/srv/cdn, ./keys:/run/keys:ro]

  gates:
    <<: *packhouse
    command: [celery, -q, -A, registry.site.celery, worker, -Q, gates, --concurrency, "3"]
    environment: *no-credentials

  beat:
    <<: *packhouse
    command: [celery, -q, -A, registry.site.celery, beat]
    environment: *no-credentials

  caddy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443"]
    environment:
      REGISTRY_HOST: ${REGISTRY_HOST:?set it in .env}
      REGISTRY_TLS: ${REGISTRY_TLS:?set it in .env}
      REGISTRY_UPSTREAM: web:8000
      CONTENT_HOST: ${CONTENT_HOST:?set it in .env}
      CONTENT_ROOT: /srv/cdn
      ORIGIN_CERT: /run/origin/cert.pem
      ORIGIN_KEY: /run/origin/key.pem
    depends_on: [web]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./registry-site.caddy.tmpl:/etc/caddy/registry-site.caddy.tmpl:ro
      - ./content-site.caddy.tmpl:/etc/caddy/content-site.caddy.tmpl:ro
      - ./origin:/run/origin:ro
      - cdn:/srv/cdn:ro
      - certificates:/data

volumes:
  cdn:
  certificates:
  database:
