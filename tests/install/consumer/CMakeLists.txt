# A separate project that uses kadapt, installed or from its sources.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(KADAPT_SOURCE)
  add_subdirectory(${KADAPT_SOURCE} kadapt)
else()
  find_package(kadapt 0.1 REQUIRED)
endif()
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE kadapt::kadapt)
