# Provides Kokkos::kokkos and, where there is one, Kokkos Kernels: a parent project's or an installed
# one. Sets CYCLE_ENUM_KERNELS_TARGET if Kernels was found.

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos QUIET)
  if(NOT Kokkos_FOUND OR Kokkos_VERSION VERSION_LESS 4.5)
    message(FATAL_ERROR "cycle_enum needs Kokkos 4.5 or later (found: '${Kokkos_VERSION}'). "
                        "Name yours with -DKokkos_ROOT=PREFIX, or on Debian run cmake/setup.")
  endif()
  message(STATUS "Kokkos ${Kokkos_VERSION}: ${Kokkos_DEVICES}")
  if(CYCLE_ENUM_REQUIRE_DEVICE AND NOT CYCLE_ENUM_REQUIRE_DEVICE IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} was built without "
                        "${CYCLE_ENUM_REQUIRE_DEVICE}. Name another with -DKokkos_ROOT=PREFIX.")
  endif()
endif()

# Trilinos gives the Kernels target another name than a stand-alone installation does.
if(NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels QUIET HINTS "${Kokkos_DIR}/..")
endif()
foreach(target KokkosKernels::all_libs Kokkos::kokkoskernels)
  if(TARGET ${target})
    set(CYCLE_ENUM_KERNELS_TARGET ${target})
  endif()
endforeach()
if(CYCLE_ENUM_KERNELS_TARGET)
  message(STATUS "Kokkos Kernels: found")
else()
  message(STATUS "Kokkos Kernels: not found, so no spgemm and no CrsMatrix interface")
endif()
