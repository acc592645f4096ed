find_library(KADAPT_LIQUID_LIBRARY liquid REQUIRED)
find_library(KADAPT_BLAS_LIBRARY openblas REQUIRED)  # for dlib

# The competition gets every advantage: this machine's instructions, and fast-math.
add_library(kadapt_peers OBJECT textbook.cpp libraries.cpp)
target_compile_options(kadapt_peers PRIVATE -Ofast -march=native -Wno-deprecated-declarations)
target_link_libraries(kadapt_peers PUBLIC kadapt ${KADAPT_LIQUID_LIBRARY} ${KADAPT_BLAS_LIBRARY})

add_executable(kadapt_bench main.cpp against_peers.cpp alone.cpp)
target_link_libraries(kadapt_bench PRIVATE kadapt kadapt_peers kadapt_fmt)
