#define BOOST_TEST_MODULE cuperturb
#include <boost/test/unit_test.hpp>
