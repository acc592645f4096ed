# `cmake --install` gives the library, its headers, the command, and a package for find_package.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kadapt)

install(TARGETS kadapt EXPORT kadapt-targets)
install(EXPORT kadapt-targets NAMESPACE kadapt:: DESTINATION ${package_dir})
install(DIRECTORY src/kadapt TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp"
  PATTERN "*-inl.hpp" EXCLUDE PATTERN dispatch.hpp EXCLUDE PATTERN formats EXCLUDE)
write_basic_package_version_file(kadapt-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/kadapt-config.cmake ${PROJECT_BINARY_DIR}/kadapt-config-version.cmake
  DESTINATION ${package_dir})
if(KADAPT_COMMAND)
  set_target_properties(kadapt_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS kadapt_command)
endif()
