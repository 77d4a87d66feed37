add_library(cuperturb_test_support STATIC support/command.cpp)
target_link_libraries(cuperturb_test_support PUBLIC cuperturb_model Boost::unit_test_framework)

# An object, not a library: Boost's own main() refers back to it.
add_library(cuperturb_test_main OBJECT support/test_main.cpp)
target_link_libraries(cuperturb_test_main PRIVATE cuperturb_settings Boost::unit_test_framework)

# cuperturb_add_suite(NAME SOURCES file... [LIBRARIES target...] [DEFINITIONS name=value...])
# builds the Boost.Test program NAME_test and registers it as NAME.
function(cuperturb_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES;DEFINITIONS")
  add_executable(${name}_test ${suite_SOURCES})
  target_link_libraries(${name}_test PRIVATE
    cuperturb_test_main cuperturb_test_support ${suite_LIBRARIES})
  target_compile_definitions(${name}_test PRIVATE ${suite_DEFINITIONS})
  # Optimizing test code doubles its build time and buys nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    # One unit parses Boost.Test once.
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON)
  endif()
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endfunction()

if(CUPERTURB_HAS_CUDA_HEADERS)
  add_subdirectory(doubles/driver)
endif()
add_subdirectory(acceptance)
add_subdirectory(scorecard)
add_subdirectory(analysis)
add_subdirectory(witness)
if(CUPERTURB_HAS_CUPTI)
  add_subdirectory(doubles/cupti)
  add_subdirectory(recorder)
endif()
if(CUPERTURB_HAS_NVCC)
  add_subdirectory(frameworks)
  add_subdirectory(workloads)
endif()
add_subdirectory(tool)
