add_executable(render_specimens render_specimens.cpp specimens.cpp)
target_link_libraries(render_specimens PRIVATE cuperturb_tool)
target_compile_options(render_specimens PRIVATE -O0)

cuperturb_add_suite(formats
  SOURCES *.cpp
  WITHOUT render_specimens.cpp
  LIBRARIES cuperturb_tool)

cuperturb_add_python_suite(formats_parsed ENVIRONMENT
  "CUPERTURB=$<TARGET_FILE:cuperturb>"
  "RENDER_SPECIMENS=$<TARGET_FILE:render_specimens>"
  "RECORDINGS=${CUPERTURB_RECORDINGS}")
