# libcuperturb.so: the analysis and all that it links, so that its users need no other package.
add_library(cuperturb_library SHARED
  $<TARGET_OBJECTS:cuperturb_model> $<TARGET_OBJECTS:cuperturb_report>)
target_link_libraries(cuperturb_library PRIVATE cuperturb_analysis)
set(library_exports "${CMAKE_CURRENT_SOURCE_DIR}/library.map")
target_link_options(cuperturb_library PRIVATE
  "LINKER:--version-script=${library_exports}" LINKER:--as-needed,--gc-sections)
target_compile_features(cuperturb_library INTERFACE cxx_std_20)
target_include_directories(cuperturb_library INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(cuperturb_library PROPERTIES
  OUTPUT_NAME cuperturb
  EXPORT_NAME cuperturb
  VERSION ${PROJECT_VERSION}
  # The report is a plain structure, so each field that is added changes the ABI.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINKER_LANGUAGE CXX
  LINK_DEPENDS "${library_exports}"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../${CUPERTURB_LIBRARY_DIR}")

install(TARGETS cuperturb_library EXPORT cuperturb LIBRARY DESTINATION lib)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/cuperturb" DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cuperturbConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT cuperturb NAMESPACE cuperturb:: FILE cuperturbConfig.cmake
  DESTINATION lib/cmake/cuperturb)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cuperturbConfigVersion.cmake"
  DESTINATION lib/cmake/cuperturb)
