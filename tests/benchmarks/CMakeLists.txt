# Not tests: their figures depend on the machine, and on what else runs there.
add_custom_target(benchmark_reading
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/reading_speed.py" $<TARGET_FILE:cuperturb>
  DEPENDS cuperturb
  USES_TERMINAL VERBATIM)

if(TARGET fake_cupti)
  add_executable(unclosed_ranges unclosed_ranges.cpp)
  target_link_libraries(unclosed_ranges PRIVATE cuperturb_settings fake_driver ${CMAKE_DL_LIBS})
  add_custom_target(benchmark_growth
    COMMAND "${CMAKE_COMMAND}" -E env "CUPERTURB_CUPTI_PATH=$<TARGET_FILE:fake_cupti>"
      python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/growth.py" $<TARGET_FILE:cuperturb>
      $<TARGET_FILE:unclosed_ranges>
    DEPENDS cuperturb unclosed_ranges fake_cupti
    USES_TERMINAL VERBATIM)
endif()
