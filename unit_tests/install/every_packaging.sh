#!/usr/bin/env bash
# usage: every_packaging.sh BUILD
#
# Builds and runs ./application on the last commit in each of the four ways to get Quarkos, static
# and shared, with the settings of the build folder BUILD. The library is compiled at most once, and
# not at all if BUILD lies directly in the checkout and was made with Makefiles, ccache,
# CCACHE_BASEDIR set to the checkout, and a Kokkos outside it.
set -euo pipefail
cache=$(realpath "${1:?usage: $0 BUILD}")/CMakeCache.txt
application=$(dirname "$(realpath "$0")")/application
checkout=$(git -C "$application" rev-parse --show-toplevel)

scratch=$(mktemp -d -t 'quarkos packaging.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$application" application

export CCACHE_BASEDIR=$scratch CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_GENERATOR='Unix Makefiles'
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL OMP_NUM_THREADS=1 OMP_PROC_BIND=false ASAN_OPTIONS=detect_leaks=0

names='CMAKE_(BUILD_TYPE|CXX_COMPILER|CXX_FLAGS|UNITY_BUILD|UNITY_BUILD_BATCH_SIZE)|Kokkos_DIR'
names+='|QUARKOS_(HOST_ARCH|WARNINGS_AS_ERRORS)'
mapfile -t settings < <(sed -nE "s/^($names):/-D&/p" "$cache")
without_tools=(-DCMAKE_DISABLE_FIND_PACKAGE_{GTest,benchmark,CLI11}"=ON")

quietly() {
  "$@" &>"$scratch/log" || {
    cat "$scratch/log" >&2
    exit 1
  }
}

# run_application NAME CMAKE_OPTIONS...
run_application() {
  printf '%-18s shared %-3s  ' "$1" "$shared"
  shift
  quietly cmake -S application -B objects "${settings[@]}" "${without_tools[@]}" "$@"
  quietly cmake --build objects
  objects/application
  local linked=OFF
  if [[ $(readelf --dynamic objects/application) == *libquarkos.so* ]]; then linked=ON; fi
  [[ $linked == "$shared" ]] || {
    echo "the application is not linked as BUILD_SHARED_LIBS=$shared asks" >&2
    exit 1
  }
  rm -rf objects quarkos
}

# run_installed NAME PREFIX
run_installed() {
  run_application "$1" -DCMAKE_PREFIX_PATH="$2" -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON
  quietly "$2/bin/quarkos" force --lattice 2,2,2,2
  rm -r "$2"
}

for shared in OFF ON; do
  git clone --quiet "$checkout" quarkos
  quietly cmake -S quarkos -B quarkos/build "${settings[@]}" -DBUILD_SHARED_LIBS=$shared \
    -DCMAKE_INSTALL_PREFIX="$scratch/installed"
  quietly cmake --build quarkos/build --target install package
  tar -xf quarkos/build/Quarkos-*.tar.gz --one-top-level=unpacked --strip-components=1
  mv installed moved
  rm -rf quarkos
  run_installed find_package "$scratch/moved"
  run_installed CPack "$scratch/unpacked"

  from_source=(-DBUILD_SHARED_LIBS="$shared" -DQUARKOS_SOURCE="$scratch/quarkos")
  git clone --quiet "$checkout" quarkos
  run_application add_subdirectory "${from_source[@]}"
  run_application FetchContent "${from_source[@]}" -DQUARKOS_REPOSITORY="file://$checkout" \
    -DQUARKOS_COMMIT="$(git -C "$checkout" rev-parse HEAD)"
done
