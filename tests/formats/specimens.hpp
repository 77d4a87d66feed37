// Made-up reports of every kind, with every part filled in and `text` in every free string.
#pragma once

#include <string>

#include "cuperturb/report.hpp"

namespace cuperturb::testing::specimen {

/// Under a launcher, and with explanations.
Report experiment(const std::string& text);
Report suite(const std::string& text);
Report one_trace(const std::string& text);
Report two_traces(const std::string& text);
Report upgrade(const std::string& text);
Report fleet(const std::string& text);
Report trial(const std::string& text);

}  // namespace cuperturb::testing::specimen
