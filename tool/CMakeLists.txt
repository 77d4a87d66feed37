cuperturb_add_folder(supervise LIBRARIES cuperturb_analysis Threads::Threads)
cuperturb_add_folder(machine USES supervise LIBRARIES cuperturb_analysis ${CMAKE_DL_LIBS})
cuperturb_add_folder(profilers USES supervise machine LIBRARIES cuperturb_analysis Boost::headers)
cuperturb_add_folder(formats
  LIBRARIES cuperturb_analysis Boost::headers nlohmann_json::nlohmann_json)
cuperturb_add_folder(experiment USES supervise machine profilers formats
  LIBRARIES cuperturb_analysis ZLIB::ZLIB)
cuperturb_add_folder(suite USES supervise machine formats experiment
  LIBRARIES cuperturb_analysis Boost::headers)
cuperturb_add_folder(cli USES supervise machine profilers formats experiment suite
  LIBRARIES cuperturb_analysis Boost::program_options)

target_compile_definitions(cuperturb_machine
  PUBLIC CUPERTURB_VERSION="${PROJECT_VERSION}"
  PRIVATE
    CUPERTURB_LIBRARY_DIR="${CUPERTURB_LIBRARY_DIR}"
    CUPERTURB_WORKLOAD_DIR="${CUPERTURB_WORKLOAD_DIR}"
    CUPERTURB_DATA_DIR="${CUPERTURB_DATA_DIR}")
add_subdirectory(formats/drawn)

# Everything but main(), so that tests can link it.
add_library(cuperturb_tool INTERFACE)
target_link_libraries(cuperturb_tool INTERFACE cuperturb_cli cuperturb_analysis)

add_executable(cuperturb main.cpp)
target_link_libraries(cuperturb PRIVATE cuperturb_tool)
# The compiler's libstdc++ may be newer than that of the system that the program is moved to.
target_link_options(cuperturb PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(cuperturb PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS cuperturb RUNTIME DESTINATION bin)
cuperturb_carry_simdjson(cuperturb)

set(torch_hook_folder "${CUPERTURB_DATA_DIR}/torch")
configure_file(profilers/torch_hook/sitecustomize.py
  "${PROJECT_BINARY_DIR}/${torch_hook_folder}/sitecustomize.py" COPYONLY)
install(FILES profilers/torch_hook/sitecustomize.py DESTINATION "${torch_hook_folder}")

set(schema "${PROJECT_SOURCE_DIR}/schema/report.schema.json")
configure_file("${schema}" "${PROJECT_BINARY_DIR}/${CUPERTURB_DATA_DIR}/report.schema.json" COPYONLY)
install(FILES "${schema}" DESTINATION "${CUPERTURB_DATA_DIR}")
