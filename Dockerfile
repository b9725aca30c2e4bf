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
    CMD ["python", "-c", "import http.client, os, sys; host = os.getenv('HEALTH_HOST') or '0.0.0.0'; bot = http.client.HTTPConnection({'0.0.0.0': '127.0.0.1', '::': '::1'}.get(host, host), int(os.getenv('HEALTH_PORT') or 8080), timeout=8); bot.request('GET', '/health'); sys.exit(bot.getresponse().status != 200)"]
# An empty HEALTH_PORT in .env replaces the one above, and would leave the check with nothing to ask.
CMD ["sh", "-c", "HEALTH_PORT=${HEALTH_PORT:-8080} exec dicewarden serve"]
