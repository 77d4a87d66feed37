add_executable(render_specimens render_specimens.cpp specimens.cpp)
target_link_libraries(render_specimens PRIVATE cuperturb_tool)
target_compile_options(render_specimens PRIVATE -O0)

cuperturb_add_suite(formats
  SOURCES *.cpp
  WITHOUT render_specimens.cpp
  LIBRARIES cuperturb_tool)

# The system's Python comes first, since it is the one that python3-jsonschema installs into.
find_program(CUPERTURB_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(CUPERTURB_SYSTEM_PYTHON)
  add_test(NAME formats_parsed
    COMMAND "${CUPERTURB_SYSTEM_PYTHON}" -B -m unittest discover -v -p "*_test.py"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(variables
    "CUPERTURB=$<TARGET_FILE:cuperturb>"
    "RENDER_SPECIMENS=$<TARGET_FILE:render_specimens>"
    "RECORDINGS=${CUPERTURB_RECORDINGS}")
  set_tests_properties(formats_parsed PROPERTIES
    ${cuperturb_computing_test} ENVIRONMENT "${variables}")
endif()
