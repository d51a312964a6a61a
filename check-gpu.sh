#!/usr/bin/env bash
# Builds Quarkos for CUDA in ./build-cuda, and tests and times it on this node's GPU.
set -euo pipefail

usage() {
  cat <<USAGE
usage: $0 [PART...]   by default all, in this order

build        the library, programs, tests and benchmarks, with the cuda preset
one-rank     the tests on one rank, and those of the quarkos program
two-ranks    the tests on two ranks, which may share the card
sanitizer    compute-sanitizer's memcheck and racecheck on the loops, sums, halos and staples
benchmarks   writes build-cuda/performance.json

Kokkos_ROOT       a Kokkos with CUDA
QUARKOS_DATA_DIR  sample configurations and reference arrays, for the tests that compare with them
USAGE
}

cd "$(dirname "${BASH_SOURCE[0]}")"
cores=$(env -u OMP_NUM_THREADS nproc)
# Open MPI refuses root. Other MPIs ignore these variables.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

build() {
  : "${Kokkos_ROOT:?must name a Kokkos with CUDA}"
  cmake --preset cuda -DQUARKOS_ENABLE_TESTS=ON -DQUARKOS_ENABLE_BENCHMARKS=ON \
    -DQUARKOS_ENABLE_HOST_KERNELS=OFF
  cmake --build --preset cuda --parallel "$cores"
}

run_tests() {
  ctest --test-dir build-cuda --output-on-failure --no-tests=error --parallel "$cores" "$@"
}

sanitize() {
  local tool
  for tool in memcheck racecheck; do
    OMP_NUM_THREADS=1 OMP_PROC_BIND=false compute-sanitizer --tool "$tool" --error-exitcode 1 \
      "build-cuda/bin/test_$1" --gtest_brief=1 --gtest_filter="$2"
  done
}

benchmarks() {
  build-cuda/bin/perf_suite run build-cuda/performance.json --repetitions 9 --min-time 0.1 \
    --programs hisq,dirac,halo,kernel,gauge,field,solver,io,memory
}

all=(build one-rank two-ranks sanitizer benchmarks)
(($# > 0)) || set -- "${all[@]}"
for part in "$@"; do
  [[ " ${all[*]} " == *" $part "* ]] || {
    usage
    [[ $part == -h || $part == --help ]] && exit 0
    exit 2
  }
done
for part in "$@"; do
  printf '\n== %s (at %d s)\n' "$part" "$SECONDS"
  case $part in
    build) build ;;
    one-rank) run_tests --exclude-regex '\.np(2|3|4|16)$' ;;
    two-ranks) run_tests --tests-regex '\.np2$' ;;
    sanitizer)
      sanitize kernel 'Loop*:Sums*'
      sanitize halo 'FieldHalo*:Transports*'
      sanitize hisq 'Stages*.EqualThePaths*:Stages*.ServeSplit*'
      ;;
    benchmarks) benchmarks ;;
  esac
done
printf '\n== Done (at %d s)\n' "$SECONDS"
