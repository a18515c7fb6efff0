# Sets `result` to what tells one Kokkos from another, such as "5.2.2 with OPENMP", for the Kokkos
# behind the target Kokkos::kokkos.
function(cycle_enum_describe_kokkos result)
  # The target can be seen where Kokkos's variables cannot.
  get_target_property(installed Kokkos::kokkos IMPORTED)
  if(NOT installed)
    get_directory_property(Kokkos_VERSION DIRECTORY ${Kokkos_SOURCE_DIR} DEFINITION Kokkos_VERSION)
  elseif(NOT Kokkos_VERSION)
    find_package(Kokkos QUIET)
  endif()
  set(description "${Kokkos_VERSION} with")
  foreach(device CUDA HIP SYCL OPENACC OPENMPTARGET OPENMP THREADS HPX SERIAL)
    if(Kokkos_ENABLE_${device})
      string(APPEND description " ${device}")
    endif()
  endforeach()
  set(${result} "${description}" PARENT_SCOPE)
endfunction()
