# Boost is linked statically where that is possible: clusters rarely have the matching version.
set(Boost_USE_STATIC_LIBS ON CACHE BOOL "Link Boost statically")
set(boost_components program_options)
set(boost_packages libboost-program-options-dev)
if(BUILD_TESTING)
  list(APPEND boost_components unit_test_framework)
  string(APPEND boost_packages " libboost-test-dev")
endif()
find_package(Boost 1.74 CONFIG QUIET COMPONENTS ${boost_components})
find_package(fmt 8 CONFIG QUIET)
find_package(nlohmann_json 3.10 CONFIG QUIET)
find_package(Threads REQUIRED)

# SQLite, zlib and PCRE2 are linked statically too, where their archives are installed.
find_library(CUPERTURB_SQLITE_LIBRARY NAMES libsqlite3.a sqlite3)
find_library(CUPERTURB_ZLIB_LIBRARY NAMES libz.a z)
set(SQLite3_LIBRARY "${CUPERTURB_SQLITE_LIBRARY}")
set(ZLIB_LIBRARY "${CUPERTURB_ZLIB_LIBRARY}")
set(ZLIB_LIBRARY_RELEASE "${CUPERTURB_ZLIB_LIBRARY}")  # In the cache, it would win.
find_package(SQLite3 QUIET)
find_package(ZLIB QUIET)
find_library(CUPERTURB_PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8)
find_path(CUPERTURB_PCRE2_INCLUDE_DIR pcre2.h)

# Its version file accepts only the minor version that is asked for.
find_package(simdjson CONFIG QUIET)

# All that is missing is named at once, since pip starts from nothing on each try.
set(missing "")
macro(cuperturb_needs what debian_packages)
  if(NOT (${ARGN}))
    string(APPEND missing "  ${what} (on Debian and Ubuntu: ${debian_packages})\n")
  endif()
endmacro()
cuperturb_needs("Boost 1.74 or later" "${boost_packages}" Boost_FOUND)
cuperturb_needs("fmt 8 or later" libfmt-dev fmt_FOUND)
cuperturb_needs("nlohmann/json 3.10 or later" nlohmann-json3-dev nlohmann_json_FOUND)
cuperturb_needs("simdjson 3 or later" libsimdjson-dev
  simdjson_FOUND AND simdjson_VERSION VERSION_GREATER_EQUAL 3)
cuperturb_needs(SQLite libsqlite3-dev SQLite3_FOUND)
cuperturb_needs(zlib zlib1g-dev ZLIB_FOUND)
cuperturb_needs(PCRE2 libpcre2-dev CUPERTURB_PCRE2_LIBRARY AND CUPERTURB_PCRE2_INCLUDE_DIR)
if(missing)
  message(FATAL_ERROR "Building cuperturb needs these libraries, with their headers:\n${missing}"
    "CMAKE_PREFIX_PATH can name where they are. A wheel needs none: see docs/installing.md.")
endif()

add_library(PCRE2::PCRE2 UNKNOWN IMPORTED)
set_target_properties(PCRE2::PCRE2 PROPERTIES IMPORTED_LOCATION "${CUPERTURB_PCRE2_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${CUPERTURB_PCRE2_INCLUDE_DIR}")

# Debian and Ubuntu have simdjson only as a shared library. Then a copy of it goes into the build
# tree and the install tree, where PROGRAM finds it relative to itself.
function(cuperturb_carry_simdjson program)
  get_target_property(type simdjson::simdjson TYPE)
  if(NOT type STREQUAL "SHARED_LIBRARY")
    return()
  endif()
  set(library "$<TARGET_FILE:simdjson::simdjson>")
  set(soname "$<TARGET_SONAME_FILE_NAME:simdjson::simdjson>")
  set(folder "${PROJECT_BINARY_DIR}/${CUPERTURB_LIBRARY_DIR}")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(TARGET ${program} POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${library}" "${folder}/${soname}" VERBATIM)
  install(FILES "${library}" DESTINATION "${CUPERTURB_LIBRARY_DIR}" RENAME "${soname}")
  set_target_properties(${program} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../${CUPERTURB_LIBRARY_DIR}")
endfunction()

set(CUPERTURB_HAS_CUDA_HEADERS OFF)
set(CUPERTURB_HAS_CUPTI OFF)
set(CUPERTURB_HAS_NVCC OFF)
if(CUPERTURB_WITH_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
endif()

if(CUPERTURB_WITH_CUDA AND CUDAToolkit_FOUND)
  # Headers only: the driver and CUPTI are loaded at run time.
  set(CUPERTURB_HAS_CUDA_HEADERS ON)
  add_library(cuperturb_cuda_headers INTERFACE)
  target_include_directories(cuperturb_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

  set(cupti_root "${CUDAToolkit_BIN_DIR}/../extras/CUPTI")
  find_path(CUPERTURB_CUPTI_INCLUDE_DIR cupti.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} "${cupti_root}/include")
  find_library(CUPERTURB_CUPTI_LIBRARY NAMES cupti libcupti.so.${CUDAToolkit_VERSION_MAJOR}
    HINTS "${CUDAToolkit_LIBRARY_DIR}" "${cupti_root}/lib64")
  if(CUPERTURB_CUPTI_INCLUDE_DIR)
    set(CUPERTURB_HAS_CUPTI ON)
    target_include_directories(cuperturb_cuda_headers SYSTEM INTERFACE
      "${CUPERTURB_CUPTI_INCLUDE_DIR}")
  endif()

  if(CUDAToolkit_NVCC_EXECUTABLE)
    set(CUPERTURB_HAS_NVCC ON)
    if(NOT CMAKE_CUDA_COMPILER)
      set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      # Machine code for Turing, Ampere and Hopper; later GPUs compile the PTX.
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    endif()
    enable_language(CUDA)
  endif()
else()
  message(STATUS "No CUDA Toolkit: building without the recorder and the workloads")
endif()
