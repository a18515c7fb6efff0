# Installs the library as a CMake package, and the program. CPack makes an archive of the same.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cycle_enum)

set_target_properties(cycle_enum_reference PROPERTIES EXPORT_NAME reference)
install(TARGETS cycle_enum cycle_enum_reference EXPORT cycle_enum)
install(EXPORT cycle_enum NAMESPACE cycle_enum:: FILE cycle_enumTargets.cmake
        DESTINATION ${package_dir})
include(cmake/describe_kokkos.cmake)
cycle_enum_describe_kokkos(kokkos_description)
install(FILES cmake/describe_kokkos.cmake DESTINATION ${package_dir})
configure_file(cmake/cycle_enumConfig.cmake.in package/cycle_enumConfig.cmake @ONLY)
write_basic_package_version_file(package/cycle_enumConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})

# Installs these headers of src/, and those that they include.
function(cycle_enum_install_headers)
  set(waiting ${ARGN})
  while(waiting)
    list(POP_FRONT waiting header)
    list(APPEND installed ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cycle_enum/${folder})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
    file(STRINGS src/${header} included REGEX "^#include <cycle_enum/")
    list(TRANSFORM included REPLACE "^#include <cycle_enum/(.*)>.*" "\\1")
    list(APPEND waiting ${included})
    list(REMOVE_ITEM waiting ${installed})
  endwhile()
endfunction()

file(GLOB public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*.hpp)
cycle_enum_install_headers(${public_headers} reference/reference.hpp reference/updater.hpp
                           reference/bfs.hpp)

if(TARGET cycle_enum_host)
  set_target_properties(cycle_enum_host PROPERTIES EXPORT_NAME host)
  set_target_properties(cycle_enum_io PROPERTIES EXPORT_NAME io)
  install(TARGETS cycle_enum_host cycle_enum_io EXPORT cycle_enum_host)
  install(EXPORT cycle_enum_host NAMESPACE cycle_enum:: FILE cycle_enumHostTargets.cmake
          DESTINATION ${package_dir})
  cycle_enum_install_headers(host/live_graph.hpp host/watch.hpp)
endif()

if(TARGET cycle-enum AND CYCLE_ENUM_PRIVATE_LOADER)
  # The toolchain's own glibc and Kokkos go along, and a script starts the program on them: the path
  # of an ELF loader cannot be relative.
  set(private_dir ${CMAKE_INSTALL_LIBEXECDIR}/cycle-enum)
  cmake_path(GET CYCLE_ENUM_PRIVATE_LOADER FILENAME loader)
  cmake_path(GET CYCLE_ENUM_PRIVATE_LOADER PARENT_PATH libraries)
  cmake_path(RELATIVE_PATH private_dir BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE from_bin)
  file(GLOB runtime ${libraries}/*.so.*)
  install(PROGRAMS ${runtime} DESTINATION ${private_dir})
  install(TARGETS cycle-enum DESTINATION ${private_dir})
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND patchelf --force-rpath
    --set-rpath \$ORIGIN --set-interpreter ${loader}
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${private_dir}/cycle-enum\")")
  configure_file(cmake/launcher.in launcher @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/launcher TYPE BIN RENAME cycle-enum)
elseif(TARGET cycle-enum)
  set_target_properties(cycle-enum PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS cycle-enum)
endif()

if(TARGET cycle-enum)
  include(cmake/notices.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs examples TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME cycle-enum)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  include(CPack)
endif()
