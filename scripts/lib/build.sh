# shellcheck shell=bash
# Sets a machine up and builds hone. The network is touched only for what is missing.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# NVRTC and the headers that hone needs, then the headers that kernels include, NVTX and nvJitLink.
cuda_13_wheels=(nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96
  nvidia-cuda-cccl==13.0.85 nvidia-cuda-crt==13.0.88 nvidia-nvtx==13.0.85
  nvidia-nvjitlink==13.0.88)
cuda_12_wheels=(nvidia-cuda-nvrtc-cu12==12.9.86 nvidia-cuda-runtime-cu12==12.9.79
  nvidia-cuda-cccl-cu12==12.9.27 nvidia-cuda-nvcc-cu12==12.9.86 nvidia-nvtx-cu12==12.9.79
  nvidia-nvjitlink-cu12==12.9.86)

# To build and test the Python package.
python_wheels=(nanobind==3.1.0 numpy pytest==9.2.0 exceptiongroup iniconfig packaging pluggy pygments
  tomli typing_extensions)

cmake_options=()

# Lets ccache match the same compile in another build tree or checkout.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} CCACHE_NOHASHDIR=1

# The value of a CMake variable: from the command line, else from an earlier configure.
cmake_value() {
  {
    cat "$build_dir/CMakeCache.txt" 2>/dev/null || true
    printf '%s\n' "${cmake_options[@]#-D}"
  } | sed -n "s/^$1\(:[A-Z]*\)\?=//p" | tail -n 1
}

have_header() {
  local prefixes prefix flags=()
  IFS=':;' read -ra prefixes <<<"${CMAKE_PREFIX_PATH-}:$(cmake_value CMAKE_PREFIX_PATH)"
  for prefix in "${prefixes[@]}"; do
    [[ -z $prefix ]] || flags+=(-I "$prefix/include" -I "$prefix")
  done
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${CXX:-c++}" "${flags[@]}" -x c++ -E - &>/dev/null
}

# install_packages with-tests|without-tests
install_packages() {
  local missing=()
  have "${CXX:-c++}" || missing+=(g++)
  have cmake || missing+=(cmake)
  have ninja || have make || missing+=(ninja-build)
  have_header spdlog/spdlog.h || missing+=(libspdlog-dev)
  have_header spdlog/fmt/bundled/format.h || have_header fmt/format.h || missing+=(libfmt-dev)
  have_header nlohmann/json.hpp || missing+=(nlohmann-json3-dev)
  have_header CLI/CLI.hpp || missing+=(libcli11-dev)
  have_header xxhash.h || missing+=(libxxhash-dev)
  if [[ $1 == with-tests ]]; then
    have git || missing+=(git)
    { have dpkg-shlibdeps && have file && have pkg-config; } || missing+=(dpkg-dev file pkg-config)
    have_header gmock/gmock.h || missing+=(libgmock-dev)
    have_header eigen3/Eigen/Core || missing+=(libeigen3-dev)
    { have mpicxx && have mpiexec; } || missing+=(libopenmpi-dev openmpi-bin)
    python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' \
      2>/dev/null || missing+=(python3-dev)
  fi
  apt_install "${missing[@]}"
  if [[ $1 == with-tests ]] &&
    ! PYTHONPATH=$deps_dir/python python3 -c 'import nanobind, numpy, pytest' 2>/dev/null; then
    pip_install "$deps_dir/python" "${python_wheels[@]}"
  fi
}

# CUDA 13 needs driver 580 and compute capability 7.5.
newest_usable_cuda() {
  { nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null || true; } |
    awk -F ', *' '/^[0-9]+\./ && ($1 + 0 < 580 || ($2 + 0 > 0 && $2 + 0 < 7.5)) { old = 1 }
                  END { print old ? 12 : 13 }'
}

# The wheels are merged into one include/ and one lib/, where hone finds the headers that kernels
# include beside NVRTC, as it does in a toolkit.
fetch_cuda() {
  local major=$1 prefix=$deps_dir/cuda-$1 part
  local wheels=("${cuda_13_wheels[@]}")
  ((major == 13)) || wheels=("${cuda_12_wheels[@]}")
  pip_install "$prefix.wheels" "${wheels[@]}"
  mkdir "$prefix.wheels/merged"
  for part in "$prefix.wheels"/nvidia/*/{include,lib}; do
    cp -rlf "$part" "$prefix.wheels/merged/"
  done
  cp -r "$prefix.wheels"/*.dist-info "$prefix.wheels/merged/"
  rm -rf "$prefix"
  mv "$prefix.wheels/merged" "$prefix"
  rm -rf "$prefix.wheels"
}

# Sets cuda_root to a CUDA that this machine's driver can use, and fetches one if there is none.
provide_cuda() {
  local major
  major=$(newest_usable_cuda)
  cuda_root=$(cmake -DNEWEST_MAJOR="$major" -DHONE_CUDA_ROOT="$(cmake_value HONE_CUDA_ROOT)" \
    -DCMAKE_PREFIX_PATH="$(cmake_value CMAKE_PREFIX_PATH)" -P "$root/cmake/PrintCudaRoot.cmake")
  if [[ -z $cuda_root ]]; then
    say "Found no CUDA 12.1 to $major.x with NVRTC, so NVIDIA's wheels go to $deps_dir/cuda-$major"
    fetch_cuda "$major"
    cuda_root=$deps_dir/cuda-$major
  fi
}

# configure OPTION...; those that the user gave come last, and win.
configure() {
  local options=("$@")
  if [[ ${cmake_options[*]} != *-DHONE_CUDA_ROOT* ]]; then
    provide_cuda
    options+=("-DHONE_CUDA_ROOT=$cuda_root")
  fi
  # CMake reads these two only for a new build tree.
  if have ninja; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  fi
  if have ccache; then
    export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}
  fi
  say "Configuring $build_dir"
  cmake -S "$root" -B "$build_dir" "${options[@]}" "${cmake_options[@]}"
}

build() {
  say "Building $*"
  cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" --target "$@"
}

# select_units [FILE...]
# Sets `units` to the translation units that the files affect. With no file, it takes what differs
# from $BASE. $build_dir/checked/ gets their compile commands.
select_units() {
  local list
  have python3 || apt_install python3
  list=$(python3 "$root/scripts/lib/units.py" "--base=${BASE-origin/main}" "$build_dir" "$@")
  # shellcheck disable=SC2034  # read by the caller
  mapfile -t units < <(printf '%s' "$list")
}
