if(CUPERTURB_SANITIZE)
  set(sanitizer_flag "-fsanitize=${CUPERTURB_SANITIZE}")
endif()
cuperturb_add_suite(package
  SOURCES *.cpp
  LIBRARIES cuperturb_tool
  DEFINITIONS
    CUPERTURB="$<TARGET_FILE:cuperturb>"
    BUILD_DIR="${PROJECT_BINARY_DIR}"
    PACKAGING_DIR="${PROJECT_SOURCE_DIR}/packaging"
    CMAKE="${CMAKE_COMMAND}"
    GENERATOR="${CMAKE_GENERATOR}"
    COMPILER="${CMAKE_CXX_COMPILER}"
    SANITIZER_FLAG="${sanitizer_flag}"
    NM="${CMAKE_NM}")
add_dependencies(package_test cuperturb_installed)
# One of its tests installs the build tree too.
add_dependencies(tool_test cuperturb_installed)

set(packages "${CMAKE_CURRENT_BINARY_DIR}/packages")
add_test(NAME packages.make
  COMMAND "${CMAKE_CPACK_COMMAND}" --config "${PROJECT_BINARY_DIR}/CPackConfig.cmake" -B "${packages}")
add_test(NAME packages.check COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-packages.sh" "${packages}")
add_test(NAME packages.remove COMMAND "${CMAKE_COMMAND}" -E rm -rf "${packages}")
set_tests_properties(packages.make PROPERTIES ${cuperturb_computing_test} FIXTURES_SETUP packages)
set_tests_properties(packages.check PROPERTIES
  ${cuperturb_computing_test} FIXTURES_REQUIRED packages)
set_tests_properties(packages.remove PROPERTIES FIXTURES_CLEANUP packages)
