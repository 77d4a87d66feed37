find_package(Python3 3.9 COMPONENTS Interpreter QUIET)
if(Python3_FOUND)
  add_test(NAME golden
    COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/golden.py" $<TARGET_FILE:cuperturb>)
  set_tests_properties(golden PROPERTIES ${cuperturb_computing_test})
endif()
