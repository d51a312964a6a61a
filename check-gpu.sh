#!/usr/bin/env bash
# Builds Quarkos for CUDA in ./build-cuda, and tests and times it on this node's GPU.
set -euo pipefail

usage() {
  cat <<USAGE
usage: $0 [PART...]   by default all, in this order

build        the library, programs, tests and benchmarks, with the cuda preset
one-rank     the tests on one rank, and those of the quarkos program
two-ranks    the tests on two ranks, which may share the card
sanitizer    compute-sanitizer's memcheck and racecheck on one rank's loops, sums, solver, staples, halos and hops
benchmarks   writes build-cuda/performance.json

Kokkos_ROOT       a Kokkos with CUDA
QUARKOS_DATA_DIR  sample configurations and reference arrays, for the tests that compare with them

Both are absolute paths. The tests on more ranks are left to ctest, and trajectories and
measurements, which need thermalised links, to perf_md and perf_measure. MILC itself is not run.
USAGE
}

fail() {
  echo "check-gpu: $*" >&2
  exit 2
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
  if [[ -z ${QUARKOS_DATA_DIR:-} ]]; then
    echo "check-gpu: QUARKOS_DATA_DIR is not set, so the comparisons with sample data were skipped"
  fi
}

sanitize() {
  local program=build-cuda/bin/test_$1 pattern filter='' tool
  for pattern in "${@:2}"; do
    [[ $("$program" --gtest_list_tests --gtest_filter="$pattern") == *"${pattern%%\**}"* ]] ||
      fail "no test of $program matches $pattern"
    filter+=$pattern:
  done
  for tool in memcheck racecheck; do
    OMP_NUM_THREADS=1 OMP_PROC_BIND=false compute-sanitizer --tool "$tool" --error-exitcode 1 \
      "$program" --gtest_brief=1 --gtest_filter="$filter"
  done
}

benchmarks() {
  build-cuda/bin/perf_suite run build-cuda/performance.json --repetitions 9 --min-time 0.1 \
    --programs hisq,dirac,halo,kernel,gauge,field,solver,io,memory
}

(($# > 0)) || set -- build one-rank two-ranks sanitizer benchmarks
for part in "$@"; do
  case $part in
    build | one-rank | two-ranks | sanitizer | benchmarks) ;;
    -h | --help) usage && exit ;;
    *) fail "there is no part '$part'; see --help" ;;
  esac
done
for part in "$@"; do
  printf '\n== %s (at %d s)\n' "$part" "$SECONDS"
  case $part in
    build) build ;;
    one-rank) run_tests --exclude-regex '\.np(2|3|4|16)$' ;;
    two-ranks) run_tests --tests-regex '\.np2$' ;;
    sanitizer)
      sanitize kernel 'Loop*' 'Sums*' 'Shift*' 'CovariantShift*' 'FieldAlgebra*' 'InnerProduct*'
      sanitize solver 'OwnOperator*.Shares*'
      sanitize hisq 'Stages*.'{EqualThePaths,ServeSplit}'*' 'DoubleStages*.'{SmearUnitary,TakeCompressed}'*'
      sanitize halo {Field,Fermion,Projected,Array,}'Halo*' 'Transports*'
      sanitize dirac {Staggered,WilsonPrecisions}'*.HasTheSameBits*'
      ;;
    benchmarks) benchmarks ;;
  esac
done
printf '\n== Done (at %d s)\n' "$SECONDS"
