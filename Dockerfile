FROM python:3.13-slim AS build
RUN python -m venv /opt/gridsight
WORKDIR /source
COPY requirements/run.txt requirements/
RUN /opt/gridsight/bin/pip install --require-hashes --requirement requirements/run.txt
COPY . .
RUN /opt/gridsight/bin/pip install --no-deps .

FROM python:3.13-slim
RUN useradd --create-home --uid 1000 gridsight
COPY --from=build /opt/gridsight /opt/gridsight
USER 1000
# Compiled code is tied to a CPU model unless it is generic, and the image runs on other machines than it was built on.
ENV PATH=/opt/gridsight/bin:$PATH NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/home/gridsight/compiled PORT=8000
RUN python -m gridsight.engine.warm
EXPOSE 8000
CMD ["gridsight", "serve", "--host", "0.0.0.0"]
