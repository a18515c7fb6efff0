# Included before project() when pip builds the Python package. Where there is no Kokkos, it does
# what cmake/setup does, so that `pip install` is the only step.

if(NOT CMAKE_TOOLCHAIN_FILE AND NOT Kokkos_ROOT AND NOT Kokkos_DIR)
  execute_process(COMMAND bash -euo pipefail -c "source cmake/debian.sh; prepare_for_pip \"$0\""
                          ${Python_EXECUTABLE}
                  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY
                  OUTPUT_VARIABLE toolchain OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(toolchain)
    set(CMAKE_TOOLCHAIN_FILE ${toolchain} CACHE FILEPATH "")
  endif()
endif()
