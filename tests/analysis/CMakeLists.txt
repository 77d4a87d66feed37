cuperturb_sources_matching(scripts script/*.cpp)
add_library(cuperturb_test_scripts STATIC ${scripts})
target_link_libraries(cuperturb_test_scripts PUBLIC cuperturb_analysis cuperturb_test_support)
# The simulations spend their time in it.
target_compile_options(cuperturb_test_scripts PRIVATE -O1)

cuperturb_add_suite(analysis SOURCES *.cpp LIBRARIES cuperturb_test_scripts)
