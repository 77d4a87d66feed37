# embed_asset(NAME file...) sets NAME to the files' text, and NAME_hash to its SHA-256 in base 64,
# by which the page's content security policy allows it and nothing else.
function(embed_asset name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hex "${text}")

  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  set(hash "")
  foreach(bit RANGE 0 252 6)
    math(EXPR offset "${bit} / 4")
    string(SUBSTRING "${hex}0" ${offset} 2 byte)
    math(EXPR value "(0x${byte} >> (2 - ${bit} % 4)) & 63")
    string(SUBSTRING "${digits}" ${value} 1 digit)
    string(APPEND hash "${digit}")
  endforeach()
  set(${name} "${text}" PARENT_SCOPE)
  set(${name}_hash "${hash}=" PARENT_SCOPE)
endfunction()

embed_asset(style page.css figures.css timelines.css)
embed_asset(script dom.js run.js pane.js twins.js descriptions.js search.js input.js timelines.js
  page.js)
configure_file(assets.cpp.in assets.cpp @ONLY)

target_sources(cuperturb_formats PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
