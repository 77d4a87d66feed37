# build.sh gives ctest two slots for each core. A test that computes takes both, and one that mostly
# waits takes one. Those that wait start first, before the cores are busy.
set(cuperturb_computing_test PROCESSORS 2 TIMEOUT 600)
set(cuperturb_waiting_test PROCESSORS 1 COST 100 TIMEOUT 600)

function(cuperturb_sources_matching result)
  set(sources "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB matches CONFIGURE_DEPENDS "${pattern}")
    if(NOT matches)
      message(FATAL_ERROR "No file matches ${pattern}")
    endif()
    list(APPEND sources ${matches})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# cuperturb_add_suite(NAME SOURCES pattern... [OPTION]...)
#
# Builds the Boost.Test program NAME_test and registers it as NAME.
#
#   WITHOUT file...            leaves out sources that the patterns match
#   LIBRARIES target...
#   DEFINITIONS name=value...
#   LABELS label...
#   OPTIMIZED                  for a suite that computes for longer than it compiles
#   WAITS                      for one that mostly waits
#   PARTS suite...             registers these Boost suites as NAME.suite, to run beside the rest
#   NOT_SANITIZED suite/case...  cases that cannot run under a sanitizer
function(cuperturb_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "OPTIMIZED;WAITS" ""
    "SOURCES;WITHOUT;LIBRARIES;DEFINITIONS;LABELS;PARTS;NOT_SANITIZED")
  cuperturb_sources_matching(sources ${suite_SOURCES})
  cuperturb_sources_matching(unwanted ${suite_WITHOUT})
  list(REMOVE_ITEM sources "" ${unwanted})

  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE
    cuperturb_test_main cuperturb_test_support ${suite_LIBRARIES})
  target_compile_definitions(${name}_test PRIVATE ${suite_DEFINITIONS})
  # The linker prefers the suite's copies of inline functions, so at -O0 they slow the libraries too.
  target_compile_options(${name}_test PRIVATE $<IF:$<BOOL:${suite_OPTIMIZED}>,-O1,-O0>)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    # One unit parses Boost.Test once.
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON)
  endif()

  set(properties ${cuperturb_computing_test})
  if(suite_WAITS)
    set(properties ${cuperturb_waiting_test})
  endif()
  set(left_out "")
  if(CUPERTURB_SANITIZE)
    # Instrumented and unoptimized, the simulations alone take about that long.
    list(APPEND properties TIMEOUT 2400)
    set(left_out ${suite_NOT_SANITIZED})
  endif()
  list(TRANSFORM left_out PREPEND --run_test=!)

  set(tests ${name})
  set(not_the_parts "")
  foreach(part IN LISTS suite_PARTS)
    add_test(NAME ${name}.${part} COMMAND ${name}_test --run_test=${part} ${left_out})
    list(APPEND tests ${name}.${part})
    list(APPEND not_the_parts --run_test=!${part})
  endforeach()
  add_test(NAME ${name} COMMAND ${name}_test ${not_the_parts} ${left_out})
  set_tests_properties(${tests} PROPERTIES
    ${properties} SKIP_RETURN_CODE 77 LABELS "${suite_LABELS}")
endfunction()

# The system's Python comes first, since it is the one that python3-* packages install into.
find_program(CUPERTURB_SYSTEM_PYTHON python3 HINTS /usr/bin)

# cuperturb_add_python_suite(NAME [WAITS] ENVIRONMENT name=value...)
#
# Registers the folder's *_test.py as NAME, if there is a Python.
function(cuperturb_add_python_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "WAITS" "" "ENVIRONMENT")
  if(NOT CUPERTURB_SYSTEM_PYTHON)
    return()
  endif()
  add_test(NAME ${name}
    COMMAND "${CUPERTURB_SYSTEM_PYTHON}" -B -m unittest discover -v -p "*_test.py"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(properties ${cuperturb_computing_test})
  if(suite_WAITS)
    set(properties ${cuperturb_waiting_test})
  endif()
  set_tests_properties(${name} PROPERTIES ${properties} ENVIRONMENT "${suite_ENVIRONMENT}")
endfunction()
