# The compiler flags of this project's own targets, and a way to list their sources.
#
# Kokkos sends a file to nvcc only if its target links Kokkos. Code that does without Kokkos has
# targets of its own, so the host compiler gets it, which is much quicker.

add_compile_options(-Wall -Wextra)
if(CYCLE_ENUM_WERROR)
  add_compile_options(-Werror)
endif()
if(CYCLE_ENUM_ARCH)
  add_compile_options(-march=${CYCLE_ENUM_ARCH})
endif()

# The libraries can go into a shared one. Nobody replaces their functions there, so the compiler may
# still inline them.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

# Sets `result` to the .cpp files in and under the folders that follow.
function(cycle_enum_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()
