services:
  texture-scale:
    build:
      context: .
      args:
        EXTRAS: ${TEXTURE_SCALE_EXTRAS:-}
    ports:
      # This machine only. TEXTURE_SCALE_PUBLISH=0.0.0.0 opens it to the lab's network.
      - "${TEXTURE_SCALE_PUBLISH:-127.0.0.1}:${TEXTURE_SCALE_PORT:-8000}:8000"
    environment:
      # Passed on from the shell or from .env, where they are set.
      - TEXTURE_SCALE_OPERATOR_TOKEN
      - TEXTURE_SCALE_ROOT_PATH
      - TEXTURE_SCALE_WORKERS
      - TEXTURE_SCALE_MODEL
      - TEXTURE_SCALE_MIN_SIDE
      - TEXTURE_SCALE_MAX_SIDE
      - TEXTURE_SCALE_MAX_MEGAPIXELS
      - TEXTURE_SCALE_MAX_UPLOAD_MB
      - TEXTURE_SCALE_MAX_IN_FLIGHT_MB
      - TEXTURE_SCALE_MAX_QUEUE
      - TEXTURE_SCALE_JOB_TIMEOUT_S
      - TEXTURE_SCALE_UPLOAD_TIMEOUT_S
      - TEXTURE_SCALE_NEURAL_ENCODER
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp:size=64m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      core: 0
    init: true
    restart: unless-stopped
    # Long enough for requests under way to finish.
    stop_grace_period: 70s
    logging:
      driver: local

volumes:
  data:
