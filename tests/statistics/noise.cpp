#include "tests/statistics/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <sstream>

#include "analysis/read/file_content.hpp"

namespace cuperturb::testing {
namespace {

/// The standard distributions differ between standard libraries, and the figures should not.
class Draws {
 public:
  /// Above 0 and below 1.
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 0x1p32; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937 random_{1};
};

std::vector<double> slowness_of_runs(NoiseShape shape, std::size_t count) {
  Draws draws;
  std::vector<double> factors;
  double wander = 0;
  for (std::size_t run = 0; run < count; ++run) {
    if (shape == NoiseShape::drifting) {
      wander = 0.98 * wander + 0.02 * draws.normal();
      const double swing = 0.25 * std::sin(2 * std::numbers::pi * static_cast<double>(run) / 60);
      factors.push_back(std::exp(wander + swing));
    } else if (shape == NoiseShape::two_humped) {
      factors.push_back(draws.uniform() < 0.5 ? 1 : 1.2);
    } else {
      factors.push_back(1 + 0.04 * (std::pow(draws.uniform(), -1 / 1.5) - 1));
    }
    factors.back() *= std::exp(0.01 * draws.normal());
  }
  return factors;
}

}  // namespace

std::vector<NoiseRow> read_noise(const std::string& file_name) {
  std::string text = read_file(std::filesystem::path(NOISE_FOLDER) / file_name);
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream fields(text);
  std::string header;
  std::getline(fields, header);
  std::vector<NoiseRow> rows;
  for (double unused = 0; fields >> unused;) {
    NoiseRow& row = rows.emplace_back();
    if (header.find(" arm ") != std::string::npos) {
      fields >> row.arm;
    }
    fields >> row.process_s >> unused >> row.four_streams_ms >> row.launch_us >>
        row.graph_launch_us >> row.graph_us;
  }
  return rows;
}

std::vector<NoiseRow> generate_noise(NoiseShape shape, std::size_t count) {
  std::vector<NoiseRow> rows;
  for (const double slowness : slowness_of_runs(shape, count)) {
    constexpr double step = 0.002;
    const double factor = std::exp(step * std::round(std::log(slowness) / step));
    rows.push_back({"", 0.5 * factor, 2 * factor, 5.3 * factor, 4.6 * factor, 152 * factor});
  }
  return rows;
}

}  // namespace cuperturb::testing
