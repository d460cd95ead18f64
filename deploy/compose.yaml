# One machine, with the CDN's origin in a folder. See README.md here for the first set-up.
name: packhouse

x-packhouse: &packhouse
  image: packhouse
  env_file: packhouse.env
  restart: unless-stopped
  init: true
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: packhouse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, packhouse]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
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

  beat:
    <<: *packhouse
    command: [celery, -q, -A, registry.site.celery, beat]

  caddy:
    image: caddy:2
    restart: unless-stopped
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
