FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/dicewarden \
    && /opt/dicewarden/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /data dicewarden \
    && install --directory --owner dicewarden --group dicewarden --mode 700 /data
COPY --from=build /opt/dicewarden /opt/dicewarden
ENV PATH=/opt/dicewarden/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MPLCONFIGDIR=/tmp/matplotlib \
    HEALTH_PORT=8080
USER 10001:10001
# The default database is dicewarden.db in the working directory.
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import http.client, os, sys; bot = http.client.HTTPConnection('127.0.0.1', int(os.environ['HEALTH_PORT']), timeout=8); bot.request('GET', '/health'); sys.exit(bot.getresponse().status != 200)"]
CMD ["dicewarden", "serve"]
