# Built from the repository's root. Debian's Chromium does not fit in a zipped function.
FROM node:26-trixie-slim AS node

# Building the wheel bundles the sandbox's JavaScript, which needs Node. The image itself does not.
FROM python:3.15-slim-trixie AS wheel
COPY --from=node /usr/local /usr/local
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.15-slim-trixie
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /install/
COPY --from=wheel /wheel /install
RUN pip install --no-cache-dir --constraint /install/requirements.txt \
    "$(echo /install/*.whl)[aws,browser]" awslambdaric==4.2.3
WORKDIR /var/task
COPY functions functions
# Nothing else can be written in Lambda.
ENV HOME=/tmp
USER nobody
ENTRYPOINT ["python", "-m", "awslambdaric"]
CMD ["functions.browser.handler.handler"]
