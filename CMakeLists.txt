cmake_minimum_required(VERSION 3.22)
project(kadapt VERSION 0.1.0 DESCRIPTION "Kernel adaptive filtering" LANGUAGES C CXX)

option(KADAPT_COMMAND "Build the kadapt command" ${PROJECT_IS_TOP_LEVEL})
option(KADAPT_UNITY "Compile each folder as one unit" ON)
option(KADAPT_TESTS "Build the tests" OFF)
option(KADAPT_BENCHMARKS "Build the benchmarks, which need liquid-dsp and dlib" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-psabi -fno-math-errno -fno-trapping-math)
# GCC 12 sees overlapping copies in ordinary uses of std::string.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

add_subdirectory(src)
if(KADAPT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KADAPT_BENCHMARKS)
  add_subdirectory(bench)
endif()
