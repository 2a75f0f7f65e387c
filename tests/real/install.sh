#!/usr/bin/env bash
# Installs the real toolchains into a folder, from Debian 12 and conda-forge. Needs root and micromamba.
set -euo pipefail
folder=$1

packages=(g++-12 clang-16 lld-16 clang-19 lld-19 libopenmpi-dev libmpich-dev hipcc libamdhip64-dev iproute2 patch zsh python3)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${packages[@]}"
fi

create() {
  local prefix=$folder/$1
  shift
  [ -e "$prefix/.complete" ] || micromamba create -q -y --override-channels -c conda-forge -p "$prefix" "$@"
  touch "$prefix/.complete"
}

create bazel-6 bazel=6.6.0
create bazel-7 bazel=7.7.1
# conda-forge's Bazel 8 depends on two Java tools that it has not published, and that C++ builds do not use.
if [ ! -e "$folder/bazel-8/.complete" ]; then
  conda=(-q -y --override-channels -c conda-forge -p "$folder/bazel-8")
  micromamba create "${conda[@]}" 'libprotobuf=6.33.5' 'libabseil=20260107' 'libgrpc=1.78' 'openjdk=21'
  package=$(micromamba search --override-channels -c conda-forge bazel=8.7.0 | awk '$1 == "URL" { print $2 }')
  micromamba install "${conda[@]}" "$package"
  touch "$folder/bazel-8/.complete"
fi
create openmpi openmpi
create cuda-12.2 cuda-version=12.2 cuda-nvcc cuda-cudart-dev cuda-cupti-dev cuda-nvml-dev libcublas-dev \
  libcusolver-dev libcurand-dev libcufft-dev libcusparse-dev cudnn=8 nccl
for version in 12.9 13.0; do
  create "cuda-$version" "cuda-version=$version" cuda-nvcc cuda-cudart-dev libcurand-dev
done
