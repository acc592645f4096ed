# Each library comes from the system if it is there, and is otherwise fetched at a pinned release.

include(FetchContent)

# Stops, naming the command that installs everything, if the source can neither be found nor reached.
function(kadapt_fetch name repository tag)
  string(TOUPPER ${name} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper} AND NOT EXISTS ${FETCHCONTENT_BASE_DIR}/${name}-src/.git)
    execute_process(COMMAND git ls-remote ${repository} HEAD
      RESULT_VARIABLE unreachable OUTPUT_QUIET ERROR_QUIET TIMEOUT 30)
    if(unreachable)
      file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt packages REGEX "^build ")
      list(TRANSFORM packages REPLACE "^build" "")
      list(JOIN packages "" packages)
      message(FATAL_ERROR "${name} is not installed, and ${repository} cannot be reached. "
        "On Debian or Ubuntu, this installs all that kadapt needs:\n"
        "  sudo apt-get install${packages}\n")
    endif()
  endif()
  message(STATUS "${name} is not installed; fetching ${tag}")
  string(FIND ${tag} . dot)  # a release has one; a commit cannot be cloned shallowly
  string(COMPARE NOTEQUAL ${dot} -1 shallow)
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ${shallow}
    GIT_SUBMODULES "" SOURCE_SUBDIR not-built-by-fetching)
  FetchContent_MakeAvailable(${name})
  set(fetched ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# Builds a fetched library statically, with none of its own tests, programs or install rules.
function(kadapt_build_fetched name)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  foreach(option BUILD_SHARED_LIBS BUILD_TESTING ${ARGN})
    set(${option} OFF)
  endforeach()
  add_subdirectory(${fetched} ${FETCHCONTENT_BASE_DIR}/${name}-build EXCLUDE_FROM_ALL)
endfunction()

# A library of which only the headers are used, as the target kadapt_<name>.
function(kadapt_headers name header suffix repository tag subfolder)
  find_path(KADAPT_${name}_INCLUDE ${header} PATH_SUFFIXES ${suffix})
  set(include ${KADAPT_${name}_INCLUDE})
  if(NOT include)
    kadapt_fetch(${name} ${repository} ${tag})
    set(include ${fetched}/${subfolder})
  endif()
  add_library(kadapt_${name} INTERFACE IMPORTED)
  target_include_directories(kadapt_${name} INTERFACE ${include})
endfunction()

# A C library from the system, as the target kadapt_<name>, if it is there.
function(kadapt_system_library name header)
  find_path(KADAPT_${name}_INCLUDE ${header})
  find_library(KADAPT_${name}_LIBRARY ${name})
  if(KADAPT_${name}_INCLUDE AND KADAPT_${name}_LIBRARY)
    add_library(kadapt_${name} INTERFACE IMPORTED)
    target_include_directories(kadapt_${name} INTERFACE ${KADAPT_${name}_INCLUDE})
    target_link_libraries(kadapt_${name} INTERFACE ${KADAPT_${name}_LIBRARY})
  endif()
endfunction()

find_package(OpenMP REQUIRED COMPONENTS CXX)
kadapt_headers(highway hwy/highway.h "" https://github.com/google/highway.git 1.2.0 "")
kadapt_headers(eigen Eigen/Core eigen3 https://gitlab.com/libeigen/eigen.git 3.4.0 "")
# fmt is used header-only, so that neither the library nor the Python module needs it to run.
kadapt_headers(fmt fmt/format.h "" https://github.com/fmtlib/fmt.git 10.2.1 include)
target_compile_definitions(kadapt_fmt INTERFACE FMT_HEADER_ONLY)

if(KADAPT_COMMAND OR KADAPT_TESTS)
  kadapt_headers(json nlohmann/json.hpp "" https://github.com/nlohmann/json.git v3.11.3 include)
endif()

if(KADAPT_COMMAND)
  kadapt_headers(cli11 CLI/CLI.hpp "" https://github.com/CLIUtils/CLI11.git v2.4.2 include)

  kadapt_system_library(csv csv.h)
  if(NOT TARGET kadapt_csv)
    kadapt_fetch(csv https://github.com/rgamble/libcsv.git b1d5212831842ee5869d99bc208a21837e4037d5)
    add_library(kadapt_csv STATIC ${fetched}/libcsv.c)
    target_include_directories(kadapt_csv SYSTEM PUBLIC ${fetched})
  endif()

  kadapt_system_library(sndfile sndfile.h)
  if(NOT TARGET kadapt_sndfile)
    kadapt_fetch(sndfile https://github.com/libsndfile/libsndfile.git 1.2.2)
    kadapt_build_fetched(sndfile BUILD_PROGRAMS BUILD_EXAMPLES BUILD_REGTEST ENABLE_CPACK ENABLE_MPEG
      ENABLE_PACKAGE_CONFIG INSTALL_PKGCONFIG_MODULE INSTALL_MANPAGES)
    add_library(kadapt_sndfile ALIAS sndfile)
  endif()

  kadapt_system_library(matio matio.h)
  if(NOT TARGET kadapt_matio)
    kadapt_fetch(matio https://github.com/tbeu/matio.git v1.5.23)
    kadapt_build_fetched(matio MATIO_SHARED MATIO_WITH_HDF5 MATIO_MAT73)
    add_library(kadapt_matio ALIAS matio)
  endif()

  kadapt_system_library(tiff tiffio.h)
  if(NOT TARGET kadapt_tiff)
    kadapt_fetch(tiff https://gitlab.com/libtiff/libtiff.git v4.7.0)
    kadapt_build_fetched(tiff tiff-tools tiff-tests tiff-contrib tiff-docs tiff-install cxx)
    add_library(kadapt_tiff ALIAS tiff)
  endif()
endif()

if(KADAPT_TESTS)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()
