# Alone in their folder, so that the folder can go on LD_LIBRARY_PATH.
foreach(library cuda nvidia-ml)
  add_library(node_${library} SHARED node_driver.cpp)
  target_link_libraries(node_${library} PRIVATE cuperturb_settings)
  set_target_properties(node_${library} PROPERTIES
    OUTPUT_NAME ${library}
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/driver")
endforeach()

cuperturb_add_suite(fleet WAITS
  SOURCES *_test.cpp ../tool/workspace.cpp
  LIBRARIES cuperturb_tool nlohmann_json::nlohmann_json
  DEFINITIONS
    CUPERTURB="$<TARGET_FILE:cuperturb>"
    CONTRIB_DIR="${PROJECT_SOURCE_DIR}/contrib"
    NODE_DRIVER_DIR="$<TARGET_FILE_DIR:node_cuda>")
add_dependencies(fleet_test cuperturb cuperturb_witness node_cuda node_nvidia-ml)
set_tests_properties(fleet PROPERTIES RESOURCE_LOCK mpi)
if(CUPERTURB_HAS_NVCC)
  target_compile_definitions(fleet_test PRIVATE HAS_WORKLOADS)
  add_dependencies(fleet_test workloads)
endif()
