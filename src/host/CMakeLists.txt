# The host interface. Only the files with "kokkos" in their name may include Kokkos: the others, and
# the users of this target, get Kokkos's libraries but not its compiler.

cycle_enum_sources(plain_sources ${CMAKE_CURRENT_SOURCE_DIR})
set(kokkos_sources ${plain_sources})
list(FILTER kokkos_sources INCLUDE REGEX kokkos)
list(FILTER plain_sources EXCLUDE REGEX kokkos)

add_library(cycle_enum_host_kokkos OBJECT ${kokkos_sources})
target_link_libraries(cycle_enum_host_kokkos PRIVATE cycle_enum)

add_library(cycle_enum_host STATIC ${plain_sources} $<TARGET_OBJECTS:cycle_enum_host_kokkos>)
add_library(cycle_enum::host ALIAS cycle_enum_host)
target_link_libraries(cycle_enum_host PUBLIC cycle_enum_io INTERFACE $<LINK_ONLY:cycle_enum>)
