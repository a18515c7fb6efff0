# shellcheck shell=bash
# Gets dependencies from Debian. Sourced, from the top of the checkout, by the set-up and by CI.
#
#   CYCLE_ENUM_DEPS    the folder for unpacked packages (default: .deps)
#   CYCLE_ENUM_MIRROR  the Debian mirror (default: the one that apt uses)

deps=$(realpath -m "${CYCLE_ENUM_DEPS:-.deps}")

fail() {
  echo "error: $*" >&2
  exit 1
}

# Installs those of the named packages that the system lacks.
install_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so these are taken to be installed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}"
  if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } >/dev/null; then
    fail "could not install packages. As root, run: apt-get install ${missing[*]}"
  fi
}

# Succeeds if CMake finds a Kokkos that will do.
kokkos_is_installed() (
  probe=$(mktemp -d)
  trap 'rm -rf "$probe"' EXIT
  printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(probe CXX)' \
    "include(\"$PWD/cmake/find_kokkos.cmake\")" >"$probe/CMakeLists.txt"
  cmake -S "$probe" -B "$probe/build" -G Ninja "$@" &>/dev/null
)

# unpack_unstable PREFIX DEV_PACKAGE...
# Unpacks these -dev packages of Debian unstable, with their libraries, and leaves
# PREFIX/toolchain.cmake. The system's apt sources and libraries stay as they are.
unpack_unstable() (
  prefix=$1
  shift
  if [[ ! -f $prefix/toolchain.cmake ]]; then
    keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    [[ -f $keyring ]] || fail "no Kokkos 4.5 or later was found, and this is not Debian." \
      "Install Kokkos and set Kokkos_ROOT to its prefix: see docs/install.md."
    # shellcheck disable=SC2016
    mirror=${CYCLE_ENUM_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
      grep -m1 '/debian/\?$' || true)}
    [[ $mirror ]] || fail "apt names no Debian mirror. Set CYCLE_ENUM_MIRROR to one."

    echo "Unpacking $* from Debian unstable into $prefix"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$work/lists/partial" "$prefix"
    echo "deb [signed-by=$keyring] $mirror unstable main" >"$work/sources.list"
    private=(-qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts=-
      -oDir::State::Lists="$work/lists" -oDir::State::status=/dev/null -oDir::Cache="$work"
      -oAcquire::Languages=none -oAPT::Sandbox::User="$(id -un)")
    apt-get "${private[@]}" update --error-on=any || fail "could not read unstable's index at $mirror."

    # A library package has its version in its name, so the -dev package is asked for that name.
    mapfile -t libraries < <(apt-cache "${private[@]}" depends "$@" |
      awk '$1 == "Depends:" && $2 ~ /kokkos/ { print $2 }')
    (cd "$work" && apt-get "${private[@]}" download "$@" "${libraries[@]}" \
      libc6 libstdc++6 libgcc-s1 libgomp1) || fail "could not download $* from $mirror."
    for package in "$work"/*.deb; do dpkg -x "$package" "$prefix"; done
    relocate_configs "$prefix"
  fi
  cmp -s cmake/toolchain.cmake "$prefix/toolchain.cmake" || cp cmake/toolchain.cmake "$prefix"
)

# Mends what the CMake files of unpacked packages assume of the system.
relocate_configs() {
  local configs library
  configs=$(echo "$1"/usr/lib/*-linux-gnu/cmake)
  # shellcheck disable=SC2016
  sed -i 's|\([";]\)/usr/include/kokkos|\1${_IMPORT_PREFIX}/include/kokkos|g' \
    "$configs/Kokkos/KokkosTargets.cmake"
  # Debian leaves out the archives of two header-only components, which the files still name.
  for library in kokkosalgorithms kokkossimd; do ar rc "$configs/../lib$library.a"; done
  # Kernels names Trilinos's BLAS and LAPACK targets. Only its shared library calls into them.
  [[ -d $configs/KokkosKernels ]] || return 0
  for library in BLAS LAPACK; do
    mkdir -p "$configs/trilinos_external_packages/$library"
    echo "add_library($library::all_libs INTERFACE IMPORTED)" \
      >"$configs/trilinos_external_packages/$library/${library}Config.cmake"
  done
}

# Gets what the program and its tests need, and configures build/ with the given CMake options.
configure() {
  local toolchain=()
  install_packages g++ cmake ninja-build libcli11-dev libfmt-dev libgmock-dev libgtest-dev \
    libcsv-dev nlohmann-json3-dev patchelf zlib1g-dev
  if grep -qs "^CMAKE_TOOLCHAIN_FILE.*=$deps/" build/CMakeCache.txt ||
    { [[ ! -f build/build.ninja ]] && ! kokkos_is_installed "$@"; }; then
    unpack_unstable "$deps/kokkos" libkokkos-dev
    # A cache from a configuration that failed for want of Kokkos would ignore the toolchain file.
    [[ -f build/build.ninja ]] || toolchain=(--fresh --toolchain "$deps/kokkos/toolchain.cmake")
  fi
  cmake --preset openmp --log-level=WARNING "${toolchain[@]}" "$@" >/dev/null
}
