set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# For -DCMAKE_UNITY_BUILD=ON, which build.sh sets: most of the build's time goes into headers.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "Sources in a unity unit; 0 for a whole target")

# The build tree is laid out like the install tree, so the program finds its parts the same way in
# both: relative to itself.
set(CUPERTURB_LIBRARY_DIR lib/cuperturb)
set(CUPERTURB_WORKLOAD_DIR libexec/cuperturb)
set(CUPERTURB_DATA_DIR share/cuperturb)

# Every target of the project links this.
add_library(cuperturb_settings INTERFACE)
target_include_directories(cuperturb_settings INTERFACE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
set(cuperturb_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 sees an overlap in every "literal" + std::string (its bug 105651).
  list(APPEND cuperturb_warnings -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a unity unit GCC takes every source for a header, where file-local types would be a fault.
  list(APPEND cuperturb_warnings -Wno-subobject-linkage)
endif()
if(CUPERTURB_WARNINGS_AS_ERRORS)
  list(APPEND cuperturb_warnings -Werror)
endif()
target_compile_options(cuperturb_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:${cuperturb_warnings}>")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # By default GCC collects its garbage from 128 MB on, which takes a sixth of a unity unit's time.
  target_compile_options(cuperturb_settings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=$<IF:$<CONFIG:Quick>,2097152,524288>>)
endif()

set(CUPERTURB_SANITIZE "" CACHE STRING "What -fsanitize= gets: address,undefined or thread")
option(CUPERTURB_SANITIZE_INJECTION "CUPERTURB_SANITIZE covers the witness and the recorder" ON)
if(CUPERTURB_SANITIZE)
  set(instrumented "$<NOT:$<BOOL:$<TARGET_PROPERTY:CUPERTURB_UNSANITIZED>>>")
  set(flags "-fsanitize=${CUPERTURB_SANITIZE};-fno-sanitize-recover=all")
  target_compile_options(cuperturb_settings INTERFACE
    "$<$<AND:${instrumented},$<COMPILE_LANGUAGE:C,CXX>>:${flags}>")
  target_link_options(cuperturb_settings INTERFACE
    "$<${instrumented}:-fsanitize=${CUPERTURB_SANITIZE}>")
else()
  # Reports spend their time in reading and measuring. The rest builds sooner at -O1.
  set(in_tool "$<STREQUAL:$<TARGET_PROPERTY:SOURCE_DIR>,${PROJECT_SOURCE_DIR}/tool>")
  set(named "$<IN_LIST:$<TARGET_PROPERTY:NAME>,cuperturb_checks;cuperturb_study;cuperturb_report>")
  set(slow "$<IN_LIST:$<TARGET_PROPERTY:NAME>,cuperturb_read;cuperturb_study;cuperturb_report>")
  target_compile_options(cuperturb_settings INTERFACE
    "$<$<AND:$<CONFIG:Release>,$<OR:${in_tool},${named}>>:-O1>")
  # What runs inside a measured program stays optimized. -O0 emits so much more that it is no
  # quicker to build.
  if(CUPERTURB_FIRST_LOOK)
    set(in_analysis "$<STREQUAL:$<TARGET_PROPERTY:SOURCE_DIR>,${PROJECT_SOURCE_DIR}/analysis>")
    target_compile_options(cuperturb_settings INTERFACE "$<$<OR:${in_tool},${in_analysis}>:-Og>")
  endif()
  # The build type Quick is for a build that runs the tests once, as in CI.
  target_compile_options(cuperturb_settings INTERFACE
    "$<$<AND:$<CONFIG:Quick>,$<COMPILE_LANGUAGE:C,CXX>>:$<IF:$<OR:${in_tool},${slow}>,-Og,-O1>>")
endif()
