file(GLOB sources CONFIGURE_DEPENDS cpp/*.cpp)
add_executable(kadapt_tests ${sources})
set_target_properties(kadapt_tests PROPERTIES UNITY_BUILD ${KADAPT_UNITY} UNITY_BUILD_BATCH_SIZE 8)
target_link_libraries(kadapt_tests PRIVATE kadapt kadapt_json GTest::gtest rapidcheck)
target_compile_definitions(kadapt_tests PRIVATE KADAPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(kadapt_tests PRIVATE -O1)  # quicker to compile, and the work is in the library
target_compile_options(kadapt_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)

# The experiments take longer, and say nothing new on a second instruction set.
foreach(target avx512 avx2 sse4 baseline)
  add_test(NAME ${target} COMMAND kadapt_tests --gtest_brief=1 --gtest_filter=-*Experiment*)
  set_tests_properties(${target} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "KADAPT_SIMD=${target};RC_PARAMS=seed=1 max_success=40;OMP_WAIT_POLICY=passive")
endforeach()
add_test(NAME experiments COMMAND kadapt_tests --gtest_brief=1 --gtest_filter=*Experiment*)
set_tests_properties(experiments PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_executable(kadapt_soak EXCLUDE_FROM_ALL soak/soak.cpp)
target_link_libraries(kadapt_soak PRIVATE kadapt kadapt_fmt)

foreach(example first tour)
  add_executable(example_${example} ${PROJECT_SOURCE_DIR}/examples/${example}.cpp)
  target_link_libraries(example_${example} PRIVATE kadapt)
  add_test(NAME example_${example} COMMAND example_${example})
endforeach()
