add_executable(frameworks_test frameworks_test.cpp)
target_link_libraries(frameworks_test PRIVATE
  cuperturb_test_main cuperturb_test_support cuperturb_analysis Threads::Threads)
target_compile_options(frameworks_test PRIVATE -O0)
add_test(NAME gpu.frameworks
  COMMAND frameworks_test --log_level=message -- "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(gpu.frameworks PROPERTIES
  LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu TIMEOUT 900)
