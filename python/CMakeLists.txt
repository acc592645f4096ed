find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS)
kadapt_add_folder(_core ${PROJECT_SOURCE_DIR}/src/python)
target_link_libraries(_core PRIVATE kadapt)
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_definitions(_core PRIVATE KADAPT_VERSION="${PROJECT_VERSION}")

# The build folder holds a working package: the module, and links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/kadapt)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kadapt/*.py* kadapt/py.typed)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()
add_custom_command(TARGET _core POST_BUILD VERBATIM
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${package})

if(SKBUILD)
  install(TARGETS _core DESTINATION kadapt)
  install(FILES ${package}/filters.pyi DESTINATION kadapt)
  set_target_properties(_core kadapt_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS kadapt_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
