option(CUPERTURB_FUZZ "Build the libFuzzer targets; see tests/fuzz/run.sh" OFF)

add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC cuperturb_read)

# Compiled in every build, so that it cannot rot.
add_library(fuzzer_entry OBJECT fuzzer_entry.cpp)
target_link_libraries(fuzzer_entry PUBLIC fuzz_targets)

if(CUPERTURB_FUZZ)
  target_compile_options(cuperturb_settings INTERFACE
    -fsanitize=fuzzer-no-link -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()

cuperturb_add_suite(fuzz_replay
  SOURCES *_test.cpp
  LIBRARIES fuzz_targets
  DEFINITIONS INPUTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
