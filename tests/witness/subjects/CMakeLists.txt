# The programs and libraries that the tests run under the witness.
add_custom_target(witness_subjects)

# add_subject(NAME EXECUTABLE|SHARED SOURCE [library...])
function(add_subject name type source)
  if(type STREQUAL "EXECUTABLE")
    add_executable(${name} ${source})
  else()
    add_library(${name} ${type} ${source})
  endif()
  target_link_libraries(${name} PRIVATE
    cuperturb_settings Threads::Threads ${CMAKE_DL_LIBS} ${ARGN})
  # A tail call would hide who the caller is.
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(witness_subjects ${name})
endfunction()

add_subject(early_pinner SHARED early_pinner.cpp)
add_subject(interposer SHARED interposer.cpp)
add_subject(late_pinner SHARED late_pinner.cpp)
add_subject(plain_subject EXECUTABLE plain_subject.cpp)

if(CUPERTURB_HAS_CUDA_HEADERS)
  add_subject(driver_subject EXECUTABLE driver_subject.cpp fake_driver)
  add_subject(injected_tool SHARED injected_tool.cpp fake_driver)
  add_subject(driver_plugin SHARED driver_plugin.cpp fake_driver)
  add_subject(static_runtime_subject EXECUTABLE runtime_subject.cpp CUDA::cudart_static)
  add_subject(shared_runtime_subject EXECUTABLE runtime_subject.cpp CUDA::cudart)
  add_dependencies(witness_subjects simulated_program)

  add_subject(nvtx_subject EXECUTABLE nvtx_subject.cpp cuperturb_cuda_headers)
  add_subject(nvtx_tool SHARED nvtx_tool.cpp cuperturb_cuda_headers)

  add_subject(echo_driver SHARED echo_driver.cpp)
  target_link_options(echo_driver PRIVATE LINKER:-Bsymbolic)
  add_subject(scripted_caller EXECUTABLE scripted_caller.cpp echo_driver)
  add_subject(structure_caller EXECUTABLE structure_caller.cpp echo_driver cuperturb_cuda_headers)
endif()
