FROM python:3.11.14-slim-bookworm AS build

# "neural" adds that method, with its encoder.
ARG EXTRAS=""
ENV HF_HOME=/opt/texture-scale/hub
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY core core
COPY app app
COPY templates templates
COPY static static
RUN python -m venv /opt/texture-scale
RUN /opt/texture-scale/bin/pip install --no-cache-dir -c constraints.txt ".${EXTRAS:+[$EXTRAS]}"
# Fetch the encoder now, since a lab's server may be offline.
RUN case "$EXTRAS" in *neural*) /opt/texture-scale/bin/python -c \
    "import texture_scale as ts, texture_scale.synthetic as s; ts.estimate(s.cells(), 'neural')";; esac
RUN chmod -R a+rX /opt/texture-scale

FROM python:3.11.14-slim-bookworm

COPY --from=build /opt/texture-scale /opt/texture-scale
RUN install -d -o 10001 -g 10001 /data
# Every address inside the container only. docker-compose.yml decides who can reach it.
ENV PATH=/opt/texture-scale/bin:$PATH \
    HOME=/tmp \
    HF_HOME=/opt/texture-scale/hub \
    HF_HUB_OFFLINE=1 \
    NUMBA_CACHE_DIR=/data/compiled \
    TEXTURE_SCALE_HOST=0.0.0.0 \
    TEXTURE_SCALE_DATABASE=/data/texture-scale.sqlite3
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["texture-scale", "serve"]
