cuperturb_add_suite(loops SOURCES loops_test.cpp LIBRARIES cuperturb_measure)

# Not a test: its figures depend on the machine, and on what else runs there.
add_executable(benchmark_loops EXCLUDE_FROM_ALL loops_benchmark.cpp)
target_link_libraries(benchmark_loops PRIVATE cuperturb_measure)
