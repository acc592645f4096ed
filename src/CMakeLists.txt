# Adds the sources of a folder, compiled as one unit: that takes a third of the time. The primitives
# are left apart, because each of their files includes itself once per instruction set.
function(kadapt_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  if(NOT folder MATCHES "simd$")
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KADAPT_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

add_library(kadapt STATIC)
add_library(kadapt::kadapt ALIAS kadapt)
foreach(folder simd core linalg parts linear kernel batch batch/smoothing batch/svm batch/spikes
    batch/spikeprop batch/convolution catalogue pipeline pipeline/auto io)
  kadapt_add_folder(kadapt kadapt/${folder})
endforeach()
target_compile_features(kadapt PUBLIC cxx_std_20)
target_include_directories(kadapt PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(kadapt PRIVATE OpenMP::OpenMP_CXX
  $<BUILD_INTERFACE:kadapt_highway> $<BUILD_INTERFACE:kadapt_eigen> $<BUILD_INTERFACE:kadapt_fmt>)

if(KADAPT_COMMAND)
  # File formats are apart from the library, so that only the command needs their libraries.
  add_library(kadapt_formats STATIC)
  kadapt_add_folder(kadapt_formats kadapt/formats)
  target_link_libraries(kadapt_formats PUBLIC kadapt
    PRIVATE kadapt_fmt kadapt_json kadapt_csv kadapt_sndfile kadapt_matio kadapt_tiff)

  add_executable(kadapt_command)
  kadapt_add_folder(kadapt_command cli)
  set_source_files_properties(cli/arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(kadapt_command PROPERTIES OUTPUT_NAME kadapt)
  target_compile_definitions(kadapt_command PRIVATE KADAPT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(kadapt_command PRIVATE kadapt_formats kadapt_fmt kadapt_cli11 kadapt_json)
endif()
