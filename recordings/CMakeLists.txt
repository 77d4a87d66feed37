# Unpacks the recordings: those that `cuperturb demo` shows into the data folder, which is
# installed, and all of them for the tests.
#
# Each is a result's folder packed with `tar -cJf`, made on an H200 from the build tree so that its
# paths are relative. `controls` is the scorecard's, `quick` is `suite --quick`, `record` is of
# pageable-copy, `work-change` has a variable that changes the number of kernels, and
# tests/acceptance/acceptance_test makes the others.
function(unpack_recording archive folder)
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${archive}")
endfunction()

set(demo_recordings "${PROJECT_BINARY_DIR}/${CUPERTURB_DATA_DIR}/recordings")
set(CUPERTURB_RECORDINGS "${CMAKE_CURRENT_BINARY_DIR}/unpacked")
set(CUPERTURB_RECORDINGS "${CUPERTURB_RECORDINGS}" PARENT_SCOPE)
file(REMOVE_RECURSE "${demo_recordings}" "${CUPERTURB_RECORDINGS}")

foreach(name recordings/copy-overlap tests/data/jobs/graph-decoding)
  unpack_recording("${PROJECT_SOURCE_DIR}/${name}.tar.xz" "${demo_recordings}")
endforeach()
install(DIRECTORY "${demo_recordings}" DESTINATION "${CUPERTURB_DATA_DIR}")

if(BUILD_TESTING)
  file(GLOB archives CONFIGURE_DEPENDS *.tar.xz)
  foreach(archive IN LISTS archives)
    unpack_recording("${archive}" "${CUPERTURB_RECORDINGS}")
  endforeach()
endif()
