cmake_minimum_required(VERSION 3.22)
project(cuperturb VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tells whether a profiler changes how a CUDA program runs")

option(CUPERTURB_WITH_CUDA "Build the parts that need the CUDA Toolkit, if it is found" ON)
option(CUPERTURB_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(CUPERTURB_FIRST_LOOK "Hardly optimize the program: it builds sooner, and reports slower" OFF)
option(BUILD_TESTING "Build the tests" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(Dependencies)
include(Folders)

add_subdirectory(analysis)
add_subdirectory(contrib)
add_subdirectory(injection)
add_subdirectory(recordings)
add_subdirectory(tool)
if(CUPERTURB_HAS_NVCC)
  add_subdirectory(workloads)
endif()
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
