cuperturb_add_suite(drawn
  SOURCES *.cpp ../formats/specimens.cpp
  LIBRARIES cuperturb_test_scripts cuperturb_tool nlohmann_json::nlohmann_json
  DEFINITIONS RECORDINGS="${CUPERTURB_RECORDINGS}")

find_package(Python3 COMPONENTS Interpreter QUIET)
if(Python3_FOUND)
  foreach(part page timelines)
    add_test(NAME drawn_in_chromium.${part}
      COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${part}_test.py" -v)
    set_tests_properties(drawn_in_chromium.${part} PROPERTIES ${cuperturb_computing_test}
      SKIP_RETURN_CODE 77
      ENVIRONMENT "CUPERTURB=$<TARGET_FILE:cuperturb>;RECORDINGS=${CUPERTURB_RECORDINGS}")
  endforeach()
endif()
