add_executable(faulty_program faulty_program.cpp)
target_link_libraries(faulty_program PRIVATE fake_driver Threads::Threads)
set_target_properties(faulty_program PROPERTIES ENABLE_EXPORTS ON)

# Without the project's settings, since a sanitizer cannot be linked statically.
add_executable(lingering_program lingering_program.c)
set(definitions
  CUPERTURB="$<TARGET_FILE:cuperturb>"
  RECORDER="$<TARGET_FILE:cuperturb_recorder>"
  WITNESS="$<TARGET_FILE:cuperturb_witness>"
  FAKE_CUPTI="$<TARGET_SONAME_FILE:fake_cupti>"
  FAKE_DRIVER_DIR="$<TARGET_FILE_DIR:fake_driver>"
  FAULTY_PROGRAM="$<TARGET_FILE:faulty_program>"
  LINGERING_PROGRAM="$<TARGET_FILE:lingering_program>"
  NM="${CMAKE_NM}")
set(needed_targets cuperturb cuperturb_recorder cuperturb_witness fake_cupti faulty_program
  lingering_program)

include(CheckLinkerFlag)
check_linker_flag(C -static CUPERTURB_CAN_LINK_STATICALLY)
if(CUPERTURB_CAN_LINK_STATICALLY)
  add_executable(static_program lingering_program.c)
  target_link_options(static_program PRIVATE -static)
  list(APPEND definitions STATIC_PROGRAM="$<TARGET_FILE:static_program>")
  list(APPEND needed_targets static_program)
else()
  message(STATUS "No static C library: the test of a static program is left out")
endif()

cuperturb_add_suite(faults WAITS
  SOURCES *_test.cpp ../tool/workspace.cpp
  LIBRARIES cuperturb_tool nlohmann_json::nlohmann_json
  DEFINITIONS ${definitions}
  LABELS system-programs)
add_dependencies(faults_test ${needed_targets})
