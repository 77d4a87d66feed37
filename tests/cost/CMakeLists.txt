# What cost.py needs besides an installation goes into one folder, which can be copied elsewhere.
set(kit "${PROJECT_BINARY_DIR}/cost")

add_executable(launch_loop launch_loop.cpp)
target_link_libraries(launch_loop PRIVATE cuperturb_cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(launch_loop PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(launch_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${kit}")

add_library(instant_driver MODULE instant_driver.cpp)
target_link_libraries(instant_driver PRIVATE cuperturb_cuda_headers)
set_target_properties(instant_driver PROPERTIES
  OUTPUT_NAME cuda
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${kit}/instant-driver")

set(parts launch_loop instant_driver)
if(CUPERTURB_HAS_CUPTI)
  # The double lends it CUPTI's soname. With no run path, it gets the CUPTI that the recorder uses.
  add_library(discarding_client MODULE discarding_client.cpp)
  target_link_libraries(discarding_client PRIVATE cuperturb_cuda_headers fake_cupti)
  set_target_properties(discarding_client PROPERTIES
    SKIP_BUILD_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY "${kit}")
  list(APPEND parts discarding_client)
endif()
foreach(part IN LISTS parts)
  target_link_libraries(${part} PRIVATE cuperturb_settings)
endforeach()

foreach(script cost.py bench.py injected_parts.py tool_parts.py)
  configure_file(${script} "${kit}/${script}" COPYONLY)
endforeach()
add_custom_target(cost DEPENDS ${parts})

find_package(Python3 3.9 COMPONENTS Interpreter QUIET)
if(Python3_FOUND)
  # Only that the benchmarks still run: no figure is judged.
  add_test(NAME cost_smoke COMMAND "${Python3_EXECUTABLE}" -B "${kit}/cost.py"
    --rounds 2 --scale 0.02 call start-up supervisor report experiment)
  set_tests_properties(cost_smoke PROPERTIES ${cuperturb_computing_test})
endif()
