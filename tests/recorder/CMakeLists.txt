add_executable(recorded_program recorded_program.cpp)
target_link_libraries(recorded_program PRIVATE fake_driver Threads::Threads ${CMAKE_DL_LIBS})

cuperturb_add_suite(recorder
  SOURCES failure_test.cpp recording_test.cpp
  DEFINITIONS
    RECORDER="$<TARGET_FILE:cuperturb_recorder>"
    WITNESS="$<TARGET_FILE:cuperturb_witness>"
    FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>"
    FAKE_DRIVER="$<TARGET_FILE:fake_driver>"
    RECORDED_PROGRAM="$<TARGET_FILE:recorded_program>"
    SIMULATED_PROGRAM="$<TARGET_FILE:simulated_program>"
    READELF="${CMAKE_READELF}"
    NM="${CMAKE_NM}"
    CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
    CUDA_MINOR=${CUDAToolkit_VERSION_MINOR})
add_dependencies(recorder_test
  cuperturb_recorder cuperturb_witness fake_cupti recorded_program simulated_program)
