# The bot beside a persistent Valkey. Put the tokens in .env, then: docker compose up --detach
services:
  upcard:
    build: .
    env_file: .env
    environment:
      REDIS_URL: redis://valkey:6379
      UPCARD_DATA_DIR: /data
      UPCARD_HEALTH_PORT: "9090"
    volumes:
      # The bot writes its daily backups here, to /data/backups.
      - upcard:/data
    depends_on:
      valkey:
        condition: service_healthy
    # Not /readyz: a bot that is waiting for a platform, or for a login that it can spare, is not
    # helped by whatever restarts unhealthy containers.
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:9090/healthz")
      start_period: 1m
    stop_grace_period: 30s
    restart: unless-stopped

  valkey:
    image: valkey/valkey:9
    # The script checks the data and repairs what a crash left. If the service is unhealthy,
    # `docker compose logs valkey` says why and what to do.
    entrypoint: [sh, /valkey.sh]
    command: [serve]
    # The image's own entrypoint, which the script replaces, is what would give up root.
    user: valkey
    volumes:
      - valkey:/data
      - ./adapters/redis/compose/valkey.sh:/valkey.sh:ro
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 2s
      start_period: 2m
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  upcard:
  valkey:
