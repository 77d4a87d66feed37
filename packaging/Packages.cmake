set(CUPERTURB_CARRIED_LIBRARIES "" CACHE STRING
  "Shared libraries, by their sonames' paths, that go into the install tree with the programs")
foreach(library IN LISTS CUPERTURB_CARRIED_LIBRARIES)
  cmake_path(GET library FILENAME soname)
  set(copy "${PROJECT_BINARY_DIR}/${CUPERTURB_LIBRARY_DIR}/${soname}")
  configure_file("${library}" "${copy}" COPYONLY)
  install(FILES "${copy}" DESTINATION "${CUPERTURB_LIBRARY_DIR}")
endforeach()
if(CUPERTURB_CARRIED_LIBRARIES)
  set_target_properties(cuperturb PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../${CUPERTURB_LIBRARY_DIR}")
  if(TARGET workloads)
    set_target_properties(workloads PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../${CUPERTURB_LIBRARY_DIR}")
  endif()
endif()

set(CUPERTURB_CARRIED_LICENSES "" CACHE PATH
  "A folder with the licences of the libraries that are carried or compiled in")
if(CUPERTURB_CARRIED_LICENSES)
  install(DIRECTORY "${CUPERTURB_CARRIED_LICENSES}/" DESTINATION share/doc/cuperturb/licenses)
endif()

# NVIDIA's licence lets CUPTI and the static runtime be passed on with a program, under its terms.
if(CUPERTURB_HAS_CUDA_HEADERS)
  find_file(CUPERTURB_CUDA_LICENSE EULA.txt PATHS "${CUDAToolkit_BIN_DIR}/.." NO_DEFAULT_PATH
    DOC "NVIDIA's licence, which a Toolkit from pip or conda keeps elsewhere")
  if(CUPERTURB_CUDA_LICENSE)
    install(FILES "${CUPERTURB_CUDA_LICENSE}" DESTINATION share/doc/cuperturb RENAME NVIDIA-EULA.txt)
  endif()
endif()

install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/cuperturb)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" example DESTINATION share/doc/cuperturb)

set(CPACK_GENERATOR TGZ)
find_program(CUPERTURB_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(CUPERTURB_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
# CPack would pack the build folders with the sources; `git archive` does not.
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME "cuperturb-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "cuperturb maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "It runs an unmodified program with and without a profiler, and says what changed
and why. It also compares traces, and results from before and after a driver upgrade.")
# Whatever the umask of the one who packs it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
