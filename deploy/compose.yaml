# docker compose -f deploy/compose.yaml up --build
name: numdeck

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: ${STOP_SECONDS:-20}s
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "3" }

services:
  replica:
    <<: *confined
    image: numdeck
    pull_policy: build
    build:
      context: ..
      dockerfile: deploy/image/Dockerfile
    env_file:
      - { path: .env, required: false }
    environment:
      # These also come from the shell, where a key that was ignored would leave the server open.
      NUMDECK_API_KEYS: ${NUMDECK_API_KEYS:-}
      NUMDECK_API_KEYS_FILE: ${NUMDECK_API_KEYS_FILE:-}
      NUMDECK_DRAIN_SECONDS: ${NUMDECK_DRAIN_SECONDS:-3}
    volumes:
      - ./files:/run/numdeck:ro
      - state:/var/lib/numdeck
    deploy:
      replicas: ${REPLICA_COUNT:-2}
      resources:
        limits: { memory: 1G }

  balancer:
    <<: *confined
    image: haproxy:2.6-alpine
    depends_on:
      replica: { condition: service_healthy }
    environment:
      REPLICAS: replica
      # With no value, each is passed on only if it is set.
      TLS_PEM:
      CALL_SECONDS:
      THREADS:
    volumes:
      - ./balancer/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - ./files:/run/numdeck:ro
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:50051:50051
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080

volumes:
  # Grades that wait for an LMS. The replicas share it, so any of them sends what another left.
  state:
