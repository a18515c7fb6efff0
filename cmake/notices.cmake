# Installs the notices of other people's code that is compiled into the program or the wheel, or goes
# along with it.

if(SKBUILD)
  set(notices_dir ${SKBUILD_METADATA_DIR}/licenses)
else()
  set(notices_dir ${CMAKE_INSTALL_DOCDIR}/third-party)
endif()

# Looks for the notice of `name` where the packages that follow leave it. The cache variable
# CYCLE_ENUM_NOTICE_<name> can name the file instead.
function(cycle_enum_install_notice name)
  list(TRANSFORM ARGN PREPEND share/doc/ OUTPUT_VARIABLE documents)
  find_file(CYCLE_ENUM_NOTICE_${name} NAMES copyright LICENSE LICENSE.rst LICENSE.MIT NO_DEFAULT_PATH
            PATHS ${CMAKE_PREFIX_PATH} ${Kokkos_ROOT} ${CMAKE_SYSTEM_PREFIX_PATH}
            PATH_SUFFIXES ${documents} share/licenses/${name})
  if(NOT CYCLE_ENUM_NOTICE_${name})
    install(CODE "message(WARNING \"The notice of ${name} was not found. To pass this installation \"
                  \"on, first name that file with -DCYCLE_ENUM_NOTICE_${name}=FILE.\")")
    return()
  endif()
  file(REAL_PATH ${CYCLE_ENUM_NOTICE_${name}} notice)
  install(FILES ${notice} DESTINATION ${notices_dir} RENAME ${name}.txt)

  # Debian's notices refer to the common licences, and do not repeat them.
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${text}")
  list(REMOVE_DUPLICATES licences)
  install(FILES ${licences} DESTINATION ${notices_dir}/common-licenses OPTIONAL)
endfunction()

install(FILES cmake/third-party.md DESTINATION ${notices_dir} RENAME README.md)
cycle_enum_install_notice(kokkos libkokkos-dev libtrilinos-kokkos-dev)
cycle_enum_install_notice(fmt libfmt-dev)
cycle_enum_install_notice(nlohmann-json nlohmann-json3-dev)
if(SKBUILD)
  file(GLOB CYCLE_ENUM_NOTICE_nanobind ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  cycle_enum_install_notice(nanobind)
  return()
endif()
cycle_enum_install_notice(cli11 libcli11-dev)
if(CYCLE_ENUM_PRIVATE_LOADER)
  cycle_enum_install_notice(glibc libc6)
  cycle_enum_install_notice(gcc libstdc++6)
  cmake_path(REPLACE_FILENAME CMAKE_TOOLCHAIN_FILE packages.txt OUTPUT_VARIABLE packages)
  install(FILES ${packages} DESTINATION ${notices_dir} OPTIONAL)
endif()
