// Conditions for BOOST_TEST. One that fails prints what the report says instead.
#pragma once

#include <boost/test/unit_test.hpp>

#include "cuperturb/report.hpp"

namespace cuperturb::testing {

using Check = boost::test_tools::assertion_result;

/// Of the first profiler.
const Finding& finding_of(const Report& report, FindingKind kind);

Check is_found(const Report& report, FindingKind kind);
Check is_ruled_out(const Report& report, FindingKind kind);
Check is_inconclusive(const Report& report, FindingKind kind);
Check is_not_applicable(const Report& report, FindingKind kind);
/// Where both a clean bill and "cannot tell" are honest.
Check is_not_found(const Report& report, FindingKind kind);
Check finds_nothing(const Report& report);

}  // namespace cuperturb::testing
