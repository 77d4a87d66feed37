# cuperturb_add_folder(NAME [USES folder...] [LIBRARIES target...])
#
# Builds the folder NAME, with its subfolders, as the static library cuperturb_NAME. Its files may
# include only its own headers and those of the folders that it USES. Those must have been added
# before it, so no circle can form.
function(cuperturb_add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  add_library(cuperturb_${name} STATIC ${files})
  target_link_libraries(cuperturb_${name}
    PUBLIC cuperturb_settings fmt::fmt-header-only
    PRIVATE ${folder_LIBRARIES})
  foreach(used IN LISTS folder_USES)
    if(NOT TARGET cuperturb_${used})
      message(FATAL_ERROR "${name}/ uses ${used}/, which is not added before it")
    endif()
    target_link_libraries(cuperturb_${name} PUBLIC cuperturb_${used})
  endforeach()

  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME part)
  set(allowed ${name} ${folder_USES})
  list(JOIN allowed "|" allowed)
  foreach(file IN LISTS files)
    file(STRINGS "${file}" includes REGEX "^#include \"(${part}|tool|injection)/")
    list(FILTER includes EXCLUDE REGEX "\"${part}/(${allowed})/")
    if(includes)
      message(FATAL_ERROR "${file} may use only ${name}/ and [${folder_USES}], but has ${includes}")
    endif()
  endforeach()
endfunction()
