# shellcheck shell=bash
# What the scripts in this folder share. They expect Debian on x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."

# Everything for other systems goes here: the toolchain, the builds and Wine's drive.
cross=${CROSS_DIR:-$PWD/target/cross}

apt_install() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# From here on, `cargo` is one that can build for other systems. It is conda-forge's, as CI's rustup can add no targets.
use_cross_toolchain() {
    [ -x "$cross/rust/bin/cargo" ] || micromamba create --yes --quiet --no-deps --prefix "$cross/rust" --channel conda-forge \
        {rust,rust-src,rust-std-{x86_64-unknown-linux-gnu,wasm32-unknown-unknown,aarch64-apple-darwin}}=1.96.0
    export PATH=$cross/rust/bin:$PATH CARGO_TARGET_DIR=$cross/build CARGO_INCREMENTAL=0
}
