# The JVM is part of the benchmark: Debian 12's is JDK 17, the last with biased locking.
ARG BASE=python:3.15-slim-bookworm
FROM ${BASE}

# The base has no .pyc files, and a user who is not root would compile them again in every run.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m compileall -q /usr/local/lib/python3.15

# For a package index of your own, or a proxy's certificate. Neither stays in the image's environment.
ARG PIP_INDEX_URL
ARG PIP_CERT
ENV PATH=/opt/hyflex/bin:$PATH

COPY docker/requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/hyflex \
    && pip install --no-cache-dir --only-binary :all: -r /opt/requirements.txt

# The JARs come from vendor/ if they are there, and are downloaded if not.
COPY . /opt/source
RUN pip install --no-cache-dir --no-deps /opt/source \
    && pip check \
    && mkdir /opt/jars \
    && cd /opt/source \
    && python -P -c "import shutil, hyflex_bridge.java.jars as j; [shutil.copyfile(p, f'/opt/jars/{n}') for n, p in j.find_jars().items()]" \
    && rm -rf /opt/source /root/.cache

# Any user can write to the cache, so that `--user` can make the results the caller's own.
RUN useradd --create-home hyflex \
    && install -d -m 1777 /cache /work
ENV HYFLEX_JAR_DIR=/opt/jars HYFLEX_CACHE_DIR=/cache MPLCONFIGDIR=/cache/matplotlib LANG=C.UTF-8
USER hyflex
WORKDIR /work
ENTRYPOINT ["hyflex"]
CMD ["--help"]
