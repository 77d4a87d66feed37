cuperturb_add_folder(model LIBRARIES Boost::headers)
cuperturb_add_folder(read USES model
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json simdjson::simdjson SQLite::SQLite3
            PCRE2::PCRE2 ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
cuperturb_add_folder(replay USES model)
cuperturb_add_folder(measure USES model replay LIBRARIES Boost::headers Threads::Threads)
cuperturb_add_folder(stats USES model LIBRARIES Boost::headers)
cuperturb_add_folder(checks USES model stats LIBRARIES Boost::headers)
cuperturb_add_folder(study USES model read replay measure stats checks
  LIBRARIES Boost::headers Threads::Threads)
cuperturb_add_folder(report USES model study LIBRARIES Boost::headers)

# All of it, for the tool and the tests.
add_library(cuperturb_analysis INTERFACE)
target_link_libraries(cuperturb_analysis INTERFACE cuperturb_report)
