FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tokenflip && /opt/tokenflip/bin/pip install --no-cache-dir .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home tokenflip && install -d -o tokenflip -g tokenflip /data
COPY --from=build /opt/tokenflip /opt/tokenflip
# Without TOKENFLIP_REDIS, tables are kept in SQLite under /data: mount a volume there.
ENV PATH=/opt/tokenflip/bin:$PATH XDG_DATA_HOME=/data TOKENFLIP_HOST=0.0.0.0
VOLUME /data
USER 10001
EXPOSE 8420
CMD ["tokenflip", "serve"]
