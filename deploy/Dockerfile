# From the repository's root: docker build -f deploy/Dockerfile -t packhouse .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/packhouse \
 && /opt/packhouse/bin/pip install --no-cache-dir --constraint /source/requirements.txt '/source[production]'

FROM python:3.11-slim-bookworm
# Previews draw titles and speech with the system's fonts where the built-in one has no glyph.
RUN apt-get update \
 && apt-get install -y --no-install-recommends fonts-dejavu-core fonts-noto-cjk \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home packhouse \
 && install -d -o packhouse /srv/cdn
COPY --from=build /opt/packhouse /opt/packhouse
ENV PATH=/opt/packhouse/bin:$PATH PYTHONUNBUFFERED=1
USER packhouse
WORKDIR /home/packhouse
CMD ["gunicorn", "-c", "python:registry.site.gunicorn", "--bind", "0.0.0.0:8000"]
