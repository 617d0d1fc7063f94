# shellcheck shell=bash
# Sourced from the repository's root, as root on Debian 12. Installs whichever of the programs and
# fonts that the tests need are missing, and puts the programs on PATH.

export PATH="$PWD/.tools/conda/bin:$PWD/.tools/debian/usr/bin:$PATH"

# Prints the package of each PROGRAM:PACKAGE whose program is not on PATH, and of each
# /PATH:PACKAGE whose file or folder is missing.
missing_packages() {
    local pair
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || [ -e "${pair%%:*}" ] || echo "${pair#*:}"
    done
}

install_from_debian() (
    [ $# -gt 0 ] || return 0
    # Debian starts a daemon as it installs it, unless this policy forbids that.
    policy=/usr/sbin/policy-rc.d
    if [ ! -e $policy ]; then
        trap 'rm -f $policy' EXIT
        printf '#!/bin/sh\nexit 101\n' >$policy
        chmod +x $policy
    fi
    # An unrelated source may be out of reach. If a needed one is, the install says so.
    apt-get update -qq || true
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
)

# For a daemon that needs no other package. Installed, it would listen from the next boot on.
unpack_from_debian() (
    [ $# -gt 0 ] || return 0
    mkdir -p .tools/debian && cd .tools/debian || return
    apt-get update -qq || true
    apt-get download -qq "$@" || return
    for package in *.deb; do
        dpkg-deb --extract "$package" . && rm "$package" || return
    done
)

install_from_conda() {
    [ $# -gt 0 ] || return 0
    local action=create
    [ ! -d .tools/conda/conda-meta ] || action=install
    micromamba $action -q -y -p "$PWD/.tools/conda" -c conda-forge "$@"
}

fonts=/usr/share/fonts/truetype
# shellcheck disable=SC2046 # one word for each package
install_from_debian $(missing_packages chromium:chromium \
    chromium-headless-shell:chromium-headless-shell \
    firefox-esr:firefox-esr curl:curl haproxy:haproxy pdftoppm:poppler-utils \
    node:nodejs npm:npm protoc:protobuf-compiler /usr/include/google/protobuf:libprotobuf-dev \
    grpc_java_plugin:protobuf-compiler-grpc-java-plugin grpc_php_plugin:protobuf-compiler-grpc \
    go:golang-go protoc-gen-go:protoc-gen-go protoc-gen-go-grpc:protoc-gen-go-grpc \
    fc-list:fontconfig "$fonts/dejavu/DejaVuSerif.ttf:fonts-dejavu-core" \
    "$fonts/noto/NotoSans-Regular.ttf:fonts-noto-core" \
    "$fonts/noto/NotoSansMono-Regular.ttf:fonts-noto-mono" \
    /usr/share/gocode/src/google.golang.org/grpc:golang-google-grpc-dev \
    /usr/share/gocode/src/google.golang.org/protobuf:golang-github-golang-protobuf-1-5-dev) &&
    unpack_from_debian $(missing_packages promtool:prometheus) &&
    install_from_conda $(missing_packages grpcurl:grpcurl k6:k6 kustomize:kustomize \
        docker-compose:docker-compose geckodriver:geckodriver)
