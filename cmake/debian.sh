# shellcheck shell=bash
# Gets dependencies from Debian. Sourced, from the top of the checkout, by the set-up and by CI.
#
#   CYCLE_ENUM_DEPS    the folder for unpacked packages (default: .deps)
#   CYCLE_ENUM_MIRROR  the Debian mirror (default: the first of apt's sources that is one)

deps=$(realpath -m "${CYCLE_ENUM_DEPS:-.deps}")
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
os_release=/etc/os-release
least_cmake=3.24
library_packages=(g++ ninja-build libarchive-dev libfmt-dev nlohmann-json3-dev patchelf zlib1g-dev)
no_kokkos="no Kokkos 4.5 or later was found, and this is not Debian 12 or later. Install Kokkos \
and set Kokkos_ROOT to its prefix: see docs/install.md."

fail() {
  echo "error: $*" >&2
  exit 1
}

# Succeeds if the version $1 is $2 or later.
is_at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

apt_as_root() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@" >/dev/null
}

# Installs those of the named packages that the system lacks.
install_packages() {
  local package missing=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so these are taken to be installed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  if ! { apt_as_root update && apt_as_root install -y --no-install-recommends "${missing[@]}"; }; then
    fail "could not install packages. As root, run: apt-get install ${missing[*]}"
  fi
}

# Succeeds if CMake finds a Kokkos that will do.
kokkos_is_installed() (
  probe=$(mktemp -d)
  trap 'rm -rf "$probe"' EXIT
  printf '%s\n' "cmake_minimum_required(VERSION $least_cmake)" 'project(probe CXX)' \
    "include(\"$PWD/cmake/find_kokkos.cmake\")" >"$probe/CMakeLists.txt"
  cmake -S "$probe" -B "$probe/build" -G Ninja "$@" &>/dev/null
)

# Prints the version of the CMake that is installed, or else of the one that apt would install.
cmake_version() {
  if command -v cmake >/dev/null; then
    cmake --version | awk 'NR == 1 { print $3 }'
  elif command -v apt-get >/dev/null && apt_as_root update; then
    LC_ALL=C apt-cache policy cmake | awk '$1 == "Candidate:" && $2 ~ /^[0-9]/ { print $2 }'
  fi
}

# Debian unstable's packages need Debian's keys, and the compiler and linker of Debian 12 or later.
# Testing and unstable themselves have no version number.
can_unpack_unstable() (
  # shellcheck source=/dev/null
  [[ -f $keyring ]] && source "$os_release" &&
    { [[ ${ID-} != debian ]] || is_at_least "${VERSION_ID:-12}" 12; }
)

# Until the tools for looking are installed, a Kokkos that the user has named is taken on trust.
may_have_kokkos() {
  if command -v cmake ninja "${CXX:-c++}" | awk 'END { exit NR < 3 }'; then
    kokkos_is_installed "$@"
  else
    [[ ${Kokkos_ROOT-}${Kokkos_DIR-}${CMAKE_PREFIX_PATH-} || $* =~ Kokkos_|CMAKE_PREFIX_PATH ]]
  fi
}

# Fails, before anything is installed, if the set-up cannot succeed. Arguments are CMake's.
check_system() {
  local version
  version=$(cmake_version)
  is_at_least "${version:-0}" "$least_cmake" ||
    fail "CMake $least_cmake or later is needed, and this system has ${version:-none}." \
      "Put a newer one on the PATH, such as the one from 'pip install cmake'."
  [[ -f build/build.ninja ]] || can_unpack_unstable || may_have_kokkos "$@" || fail "$no_kokkos"
}

# Prints the addresses among apt's sources that may be Debian mirrors. An address says nothing of
# who is behind it, so first come those whose index, if apt has fetched it, says that it is Debian's.
# shellcheck disable=SC2016
likely_mirrors() {
  {
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Component: main'
    apt-get indextargets --format '$(REPO_URI)' --no-release-info 'Component: main'
  } | awk '!seen[$0]++'
}

# fetch_unstable_index FOLDER
# Fills FOLDER from the first mirror that has unstable under Debian's signature, and sets the array
# `private` to the options that make apt use it.
fetch_unstable_index() {
  local mirror mirrors
  private=(-qq -oDir::Etc::SourceList="$1/sources.list" -oDir::Etc::SourceParts=-
    -oDir::State::Lists="$1/lists" -oDir::State::status=/dev/null -oDir::Cache="$1"
    -oAcquire::Languages=none -oAPT::Sandbox::User="$(id -un)")
  mkdir -p "$1/lists/partial"
  : >"$1/errors"
  mapfile -t mirrors < <(likely_mirrors)
  [[ -z ${CYCLE_ENUM_MIRROR-} ]] || mirrors=("$CYCLE_ENUM_MIRROR")
  for mirror in "${mirrors[@]}"; do
    echo "deb [signed-by=$keyring] $mirror unstable main" >"$1/sources.list"
    if apt-get "${private[@]}" update --error-on=any 2>>"$1/errors"; then return; fi
  done
  cat "$1/errors" >&2
  fail "found no mirror with Debian unstable (tried: ${mirrors[*]:-none}). Set CYCLE_ENUM_MIRROR to one."
}

# unpack_unstable PREFIX DEV_PACKAGE...
# Unpacks these -dev packages of Debian unstable, with their libraries, and leaves
# PREFIX/toolchain.cmake. The system's apt sources and libraries stay as they are.
unpack_unstable() (
  prefix=$1
  shift
  if [[ ! -f $prefix/toolchain.cmake ]]; then
    echo "Unpacking $* from Debian unstable into $prefix"
    downloads=$(mktemp -d)
    trap 'rm -rf "$downloads"' EXIT
    fetch_unstable_index "$downloads"

    # These packages have a version in their names, so others are asked for those names. GCC's base
    # package holds the notices of its libraries.
    mapfile -t versioned < <(apt-cache "${private[@]}" depends "$@" libgomp1 |
      awk '$1 == "Depends:" && $2 ~ /kokkos|^gcc-.*-base$/ { print $2 }')
    (cd "$downloads" && apt-get "${private[@]}" download "$@" "${versioned[@]}" \
      libc6 libstdc++6 libgcc-s1 libgomp1) || fail "could not download $* from Debian unstable."
    mkdir -p "$prefix"
    for package in "$downloads"/*.deb; do
      dpkg -x "$package" "$prefix"
      # shellcheck disable=SC2016
      dpkg-deb --show --showformat '${Package}: ${source:Package}=${source:Version}\n' "$package"
    done >"$prefix/packages.txt"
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

# Installs these requirements into a virtual environment, and sets `python` to its interpreter.
install_python_packages() {
  python=$deps/python/bin/python
  install_packages python3-dev python3-venv
  [[ -x $python ]] || python3 -m venv "$deps/python"
  "$python" -m pip install --quiet --disable-pip-version-check "$@"
}

# Gets what the program and its tests need, and configures build/ with the given CMake options.
configure() {
  local toolchain=()
  check_system "$@"
  install_packages cmake "${library_packages[@]}" libcli11-dev libgmock-dev libgtest-dev
  if grep -qs "^CMAKE_TOOLCHAIN_FILE.*=$deps/" build/CMakeCache.txt ||
    { [[ ! -f build/build.ninja ]] && ! kokkos_is_installed "$@"; }; then
    unpack_unstable "$deps/kokkos" libkokkos-dev
    # A cache from a configuration that failed for want of Kokkos would ignore the toolchain file.
    [[ -f build/build.ninja ]] || toolchain=(--fresh --toolchain "$deps/kokkos/toolchain.cmake")
  fi
  cmake --preset openmp --log-level=WARNING "${toolchain[@]}" "$@" >/dev/null
}

# prepare_for_pip INTERPRETER
# Unless there is a Kokkos, gets what the Python package needs and prints the toolchain file.
prepare_for_pip() {
  ! may_have_kokkos || return 0
  can_unpack_unstable || fail "$no_kokkos"
  {
    install_packages "${library_packages[@]}"
    # Debian's own Python comes without its headers.
    [[ $(realpath "$1") != /usr/bin/* ]] || install_packages python3-dev
    unpack_unstable "$deps/kokkos" libkokkos-dev
  } >&2
  echo "$deps/kokkos/toolchain.cmake"
}
