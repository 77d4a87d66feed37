find_program(CUPERTURB_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(CUPERTURB_SYSTEM_PYTHON)
  add_test(NAME manual
    COMMAND "${CUPERTURB_SYSTEM_PYTHON}" -B -m unittest discover -v -p "*_test.py"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(manual PROPERTIES
    ${cuperturb_computing_test} ENVIRONMENT "CUPERTURB=$<TARGET_FILE:cuperturb>")
endif()
