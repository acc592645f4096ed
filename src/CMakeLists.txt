# The library, which needs no file format's library.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS kadapt/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/kadapt/formats/[^/]*$")
add_library(kadapt STATIC ${library_sources})
add_library(kadapt::kadapt ALIAS kadapt)
target_compile_features(kadapt PUBLIC cxx_std_20)
target_include_directories(kadapt PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(kadapt PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
target_include_directories(kadapt SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)

if(KADAPT_COMMAND)
  file(GLOB format_sources CONFIGURE_DEPENDS kadapt/formats/*.cpp)
  add_library(kadapt_formats STATIC ${format_sources})
  target_link_libraries(kadapt_formats PUBLIC kadapt PRIVATE fmt::fmt ${KADAPT_CSV_LIBRARY})

  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
  add_executable(kadapt_command ${command_sources})
  set_target_properties(kadapt_command PROPERTIES OUTPUT_NAME kadapt)
  target_compile_definitions(kadapt_command PRIVATE KADAPT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(kadapt_command PRIVATE kadapt_formats fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
endif()
