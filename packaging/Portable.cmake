# For `cmake -C`: a build that runs on glibc 2.28, and on every GPU that the CUDA Toolkit supports.
# portable-toolchain.sh fetches what it names.
cmake_path(SET toolchain NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build-release/toolchain")
set(compilers "${toolchain}/bin/x86_64-conda-linux-gnu")

set(CMAKE_C_COMPILER "${compilers}-gcc" CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER "${compilers}-g++" CACHE FILEPATH "")
set(CMAKE_CUDA_HOST_COMPILER "${compilers}-g++" CACHE FILEPATH "")
set(CMAKE_CUDA_ARCHITECTURES all CACHE STRING "")
set(CMAKE_PREFIX_PATH "${toolchain}" CACHE PATH "" FORCE)
set(CMAKE_EXE_LINKER_FLAGS "-static-libstdc++ -static-libgcc" CACHE STRING "")

# conda-forge has these libraries only as shared ones, so the packages carry them.
set(Boost_USE_STATIC_LIBS OFF CACHE BOOL "")
set(CUPERTURB_SQLITE_LIBRARY "${toolchain}/lib/libsqlite3.so" CACHE FILEPATH "")
set(CUPERTURB_PCRE2_LIBRARY "${toolchain}/lib/libpcre2-8.so" CACHE FILEPATH "")
set(CUPERTURB_ZLIB_LIBRARY "${toolchain}/lib/libz.so" CACHE FILEPATH "")
set(carried libboost_program_options.so.1.74.0 libpcre2-8.so.0 libsqlite3.so.0 libz.so.1)
list(TRANSFORM carried PREPEND "${toolchain}/lib/")
set(CUPERTURB_CARRIED_LIBRARIES "${carried}" CACHE STRING "")
set(CUPERTURB_CARRIED_LICENSES "${toolchain}/notices" CACHE PATH "")
