# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Programs that Debian 12 lacks go here, and nowhere else on the system.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bufferlens

step() { printf '\n== %s (%d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60)) >&2; }

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Without dpkg nothing is installed, and CMake names what it cannot find.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  # A source that is out of reach need not be one that has these packages.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "install these packages, then run this again: ${missing[*]}
Debian 12 has them all. On other releases of Debian or Ubuntu, LLVM 22 and MLIR 22 come from apt.llvm.org."
}

# Puts a program from conda-forge on PATH. Fails if there is no micromamba.
install_from_conda() {
  local name=$1 prefix=$tools/$1
  if [[ ! -x $prefix/bin/$name ]]; then
    command -v micromamba >/dev/null || return 1
    step "Installing $name"
    micromamba create -q -y -p "$prefix" -c conda-forge "${2:-$name}" || return 1
  fi
  # Not the prefix's own bin/, whose Python or Node.js would hide the system's.
  mkdir -p "$tools/bin"
  printf '#!/usr/bin/env bash\nPATH=%q exec %q "$@"\n' "$prefix/bin:$PATH" "$prefix/bin/$name" >"$tools/bin/$name"
  chmod +x "$tools/bin/$name"
  PATH=$tools/bin:$PATH
}

install_node_modules() {
  command -v npm >/dev/null || install_packages nodejs npm
  if [[ client-vscode/package-lock.json -nt client-vscode/node_modules/.package-lock.json ]]; then
    step "Installing the extension's packages"
    npm --prefix client-vscode ci --ignore-scripts --no-audit --no-fund --loglevel=error
  fi
}

# Builds the targets. Presets share build/, and ccache makes a switch back cheap.
build() {
  install_packages clang-22 lld-22 llvm-22-dev llvm-22-tools libmlir-22-dev mlir-22-tools \
    nlohmann-json3-dev libseccomp-dev libgtest-dev cmake ninja-build ccache python3
  step Building
  cmake --preset "${BUFFERLENS_PRESET:-release}" --log-level=WARNING >/dev/null
  cmake --build build --parallel "$(nproc)" --target "$@"
}
