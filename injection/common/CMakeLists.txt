add_library(cuperturb_trace_writer STATIC
  process_record.cpp
  trace_file.cpp
  trace_writer.cpp)
target_link_libraries(cuperturb_trace_writer PUBLIC cuperturb_settings Threads::Threads)
set_target_properties(cuperturb_trace_writer PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(cuperturb_trace_writer PRIVATE -fno-exceptions)

# cuperturb_injected_library(TARGET EXPORTS version-script) prepares a SHARED or MODULE library for
# life in someone else's process: it needs only libc, exports only what the script lists, and is
# never unloaded, since its exit handlers and thread destructors point into it.
function(cuperturb_injected_library target)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "EXPORTS" "")
  cmake_path(ABSOLUTE_PATH library_EXPORTS)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CUPERTURB_LIBRARY_DIR}"
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${library_EXPORTS}")
  target_link_libraries(${target} PRIVATE cuperturb_trace_writer ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE
    -static-libstdc++ -static-libgcc
    "LINKER:--version-script=${library_EXPORTS}"
    LINKER:--exclude-libs,ALL,--gc-sections,--as-needed
    LINKER:-z,nodelete,-z,now)
  install(TARGETS ${target} LIBRARY DESTINATION "${CUPERTURB_LIBRARY_DIR}")
endfunction()
