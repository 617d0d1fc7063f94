# Build from the repository's root, with `make image`.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS python
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/*

# Numba would compile for the CPU model that it finds, and again on any other. "generic" runs on
# all of one architecture.
ARG CPU=generic
ENV PATH=/opt/numdeck/bin:$PATH \
    NUMBA_CPU_NAME=${CPU} \
    NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_DIR=/opt/numdeck/solver \
    NUMBA_CACHE_LOCATOR_CLASSES=read_only_cache.Locator


FROM python AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip
COPY . /source
RUN python3 -m venv --without-pip /opt/numdeck \
    && pip --python /opt/numdeck/bin/python install --no-cache-dir \
        --constraint /source/constraints.txt '/source[traces]' \
    && packages=$(python -c 'import site; print(site.getsitepackages()[0])') \
    && cp /source/deploy/image/read_only_cache.py "$packages" \
    && cp /source/deploy/image/healthcheck.py /opt/numdeck \
    && find "$packages/numba" "$packages/numpy" -name tests -prune -exec rm -r {} + \
    && python -c 'from numdeck_service.numbers_game import solver; solver.warm_up()' \
    && python -c 'from numdeck_service.api import json_out; json_out.load_printer()' \
    && chmod -R a+rX /opt/numdeck


FROM python
COPY --from=build /opt/numdeck /opt/numdeck
ENV NUMDECK_HOST=0.0.0.0 \
    NUMDECK_STATE_DIR=/var/lib/numdeck
# A new volume takes its owner from the folder that it covers.
RUN install -d -o 10001 -g 10001 -m 700 /var/lib/numdeck
VOLUME /var/lib/numdeck
USER 10001:10001
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-I", "-S", "/opt/numdeck/healthcheck.py"]
ENTRYPOINT ["numdeck"]
CMD ["serve"]
