FROM python:3.13-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/upcard UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock ./
# py-rattler only fetches a store's server, and the image has its own.
RUN uv sync --locked --no-dev --no-install-package py-rattler --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-install-package py-rattler --no-editable

FROM python:3.13-slim-bookworm
# Debian's Redis is the embedded server, so nothing is fetched at run time.
# redis-tools holds redis-check-aof, which must stay beside redis-server.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server redis-tools tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home upcard \
    && install -d -o upcard -g upcard -m 700 /data
COPY --from=build /opt/upcard /opt/upcard
# Upcard refuses a UPCARD_DATA_DIR, as from an env file, that would leave the volume.
ENV PATH=/opt/upcard/bin:$PATH UPCARD_DATA_DIR=/data UPCARD_VOLUME=/data
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tini", "--", "upcard"]
CMD ["serve"]
