add_library(cuperturb_model STATIC
  model/cpu_set.cpp
  model/timeline.cpp
  readers/file_content.cpp
  readers/native_trace.cpp
  readers/record_decoder.cpp
  readers/record_walk.cpp
  readers/trace_clock.cpp)
target_link_libraries(cuperturb_model PUBLIC cuperturb_settings fmt::fmt)

