#!/usr/bin/env bash
# Installs what Quarkos needs, builds it in ./build, and runs a short job or all the tests.
set -euo pipefail

usage() {
  cat <<USAGE
usage: $0 run [FILE]   check the HISQ force on a gauge file, or on a generated field,
                       and run a few trajectories with 2+1+1 flavours in build/ensemble
       $0 test         run all the tests

Kokkos_ROOT       a Kokkos to use; by default one with OpenMP is found or built
RANKS             MPI ranks for 'run' (default 2, or 1 on a single core)
QUARKOS_DATA_DIR  sample configurations and reference arrays, for the tests that compare with them
USAGE
}

fail() {
  echo "quickstart: $*" >&2
  exit 1
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$root/build
own_kokkos=$build/kokkos
cores=$(getconf _NPROCESSORS_ONLN)
command -v nproc >/dev/null && cores=$(env -u OMP_NUM_THREADS nproc)

packages=(g++ cmake make libopenmpi-dev openmpi-bin zlib1g-dev libcli11-dev
  nlohmann-json3-dev libeigen3-dev)
test_packages=(libgtest-dev libgmock-dev libbenchmark-dev python3 python3-matplotlib)
needs="a C++20 compiler, CMake 3.22, MPI, Kokkos 3.4 or later (set Kokkos_ROOT), zlib, CLI11,
nlohmann/json and Eigen, and for the tests GoogleTest and Google Benchmark"

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "quickstart: installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Distributions package Kokkos without threads, if at all, so an installed one must have OpenMP.
# One for a GPU is used only if Kokkos_ROOT asks for it: this machine may have no card.
has_threaded_kokkos() {
  local probe=$build/kokkos-probe
  rm -rf "$probe" && mkdir -p "$probe"
  cat >"$probe/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 3.22)
project(probe CXX)
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4 OR NOT Kokkos_ENABLE_OPENMP
   OR Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  message(FATAL_ERROR "not usable")
endif()
CMAKE
  cmake -S "$probe" -B "$probe" &>"$probe/log"
}

# The system's package sources as source repositories, in a folder of our own.
write_source_lists() {
  local folder=$1 list
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $list ]] || continue
    sed -E -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' \
      "$list" >"$folder/${list##*/}"
  done
}

# Builds the Kokkos inside the distribution's Trilinos source package.
build_kokkos() {
  local work=$build/kokkos-build
  echo "quickstart: building Kokkos with OpenMP in $own_kokkos"
  rm -rf "$work" && mkdir -p "$work"/{sources,lists/partial}
  write_source_lists "$work/sources"
  local apt=(apt-get -qq -oDir::Etc::SourceList=/dev/null -oDir::Etc::SourceParts="$work/sources"
    -oDir::State::Lists="$work/lists" -oDir::Cache="$work" -oAPT::Sandbox::User="$(id -un)")
  (
    cd "$work"
    "${apt[@]}" update || true # other vendors' repositories may have no sources
    "${apt[@]}" source --tar-only --download-only trilinos &&
      tar -xf trilinos_*.orig.tar.* --wildcards '*/packages/kokkos/*' --strip-components=2 &&
      cmake -S kokkos -B objects -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DKokkos_ENABLE_OPENMP=ON \
        -DCMAKE_INSTALL_PREFIX="$own_kokkos" &&
      cmake --build objects --parallel "$cores" --target install
  ) &>"$work/log" || {
    tail -n 20 "$work/log" >&2
    fail "could not build Kokkos (see $work/log); install one and set Kokkos_ROOT"
  }
  touch "$own_kokkos/complete"
  rm -rf "$work"
}

# build TARGET CMAKE_OPTIONS...
build() {
  local target=$1
  shift
  mkdir -p "$build"
  if [[ -z ${Kokkos_ROOT:-} ]]; then
    if [[ ! -e $own_kokkos/complete ]] && has_apt && ! has_threaded_kokkos; then build_kokkos; fi
    if [[ -e $own_kokkos/complete ]]; then export Kokkos_ROOT=$own_kokkos; fi
  fi
  command -v cmake >/dev/null || fail "install $needs"
  cmake -S "$root" -B "$build" --log-level=WARNING -UKokkos_DIR "$@" || fail "Quarkos needs $needs"
  sed -n 's/^Kokkos_DIR:[A-Z]*=/quickstart: using the Kokkos in /p' "$build/CMakeCache.txt"
  cmake --build "$build" --parallel "$cores" --target "$target"
}

run() {
  local input=(--lattice "8,8,8,8")
  if (($# == 1)); then
    [[ -r $1 ]] || fail "cannot read $1"
    input=(-- "$1")
  fi
  local ranks=${RANKS:-$((cores > 1 ? 2 : 1))}
  [[ $ranks =~ ^[1-9][0-9]*$ ]] || fail "RANKS is '$ranks' but must be a positive number"
  if has_apt; then install_packages "${packages[@]}"; fi
  build quarkos_cli

  # Open MPI refuses root, and pins each rank to one core. Other MPIs ignore these variables.
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  export OMPI_MCA_hwloc_base_binding_policy=none OMP_PROC_BIND=false
  export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$((cores > ranks ? cores / ranks : 1))}
  mpirun -np "$ranks" "$build/bin/quarkos" force --check "${input[@]}"

  # Each call adds to the same run.
  local history=$build/ensemble/history.jsonl total=4
  if [[ -e $history ]]; then total=$((total + $(wc -l <"$history"))); fi
  printf '\nquickstart: an ensemble with 2+1+1 flavours, in %s\n' "$build/ensemble"
  mpirun -np "$ranks" "$build/bin/quarkos" generate "$build/ensemble" --lattice 4,4,4,12 \
    --beta 6.0 --gauge-action symanzik-1loop --u0 0.86372 --masses 0.0102,0.0509,0.635 \
    --flavors 2,1,1 --naik-epsilons=0,0,-0.230802 --trajectories "$total"
}

run_tests() {
  if has_apt; then install_packages "${packages[@]}" "${test_packages[@]}"; fi
  build all -DQUARKOS_ENABLE_TESTS=ON -DQUARKOS_ENABLE_BENCHMARKS=ON
  ctest --test-dir "$build" --output-on-failure --parallel "$cores"
  if [[ -z ${QUARKOS_DATA_DIR:-} ]]; then
    echo "quickstart: QUARKOS_DATA_DIR is not set, so the comparisons with sample data were skipped"
  fi
}

case ${1:-}:$# in
  run:[12]) run "${@:2}" ;;
  test:1) run_tests ;;
  -h:1 | --help:1) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
