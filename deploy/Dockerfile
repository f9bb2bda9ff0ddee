# From the repository's root: docker build --file deploy/Dockerfile --tag sotka .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/sotka \
    && /opt/sotka/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/sotka/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /data sotka \
    && install --directory --owner sotka --group sotka --mode 700 /data /backups
COPY --from=build /opt/sotka /opt/sotka
COPY deploy/daily-backup /opt/sotka/bin/
ENV PATH=/opt/sotka/bin:$PATH \
    SOTKA_DATA_DIR=/data \
    SOTKA_HTTP=0.0.0.0:8080
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, sys; bot = http.client.HTTPConnection('127.0.0.1', 8080); bot.request('GET', '/healthz'); sys.exit(bot.getresponse().status != 200)"]
ENTRYPOINT ["sotka"]
CMD ["run"]
