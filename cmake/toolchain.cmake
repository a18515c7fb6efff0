# Builds against Debian unstable's packages, unpacked in the folder that cmake/debian.sh copies this
# file to. They need a newer glibc than the system may have, so programs run on the one beside them.

list(PREPEND CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/usr)

file(GLOB loader ${CMAKE_CURRENT_LIST_DIR}/usr/lib/*-linux-gnu/ld-linux*.so.?)
if(loader)
  cmake_path(GET loader PARENT_PATH libraries)
  set(CYCLE_ENUM_PRIVATE_LOADER ${loader})
  set(CMAKE_SKIP_RPATH ON)
  # Only an old-style rpath also serves the libraries' own dependencies.
  string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,--dynamic-linker=${loader}\""
         "\"-Wl,-rpath,${libraries}\"" -Wl,--disable-new-dtags -Wl,--allow-shlib-undefined)
endif()
