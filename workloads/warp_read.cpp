// Memory moves in sectors and lines, so the time of a partial read rises in steps, not by the lane.
#include <functional>
#include <string>

#include "workloads/common/curve_steps.hpp"
#include "workloads/common/pattern_rig.hpp"
#include "workloads/common/workload.hpp"

namespace cuperturb::workloads {
namespace {

struct ReadCurve {
  std::string name;
  std::size_t bytes_per_lane;
  std::function<void(unsigned lanes)> read;
};

class WarpRead : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("mi-elements", mi_elements_, {1, 1024}, "elements in each array, in Mi");
    options.add_repeats(repeats_);
  }

  void run(Figures& figures) override {
    constexpr std::size_t arrays = 3;
    constexpr std::size_t curve_count = 3;
    PatternRig rig(arrays + curve_count * (1 + warp_lanes * repeats_));
    const auto floats = rig.create_array<float>(elements());
    const auto doubles = rig.create_array<double>(elements());
    const auto ints = rig.create_array<int>(elements());
    const ReadCurve curves[curve_count] = {
        {"float", sizeof(float), [&](unsigned lanes) { rig.read(elements(), lanes, floats); }},
        {"double", sizeof(double), [&](unsigned lanes) { rig.read(elements(), lanes, doubles); }},
        {"float_int", sizeof(float) + sizeof(int),
         [&](unsigned lanes) { rig.read(elements(), lanes, floats, ints); }}};

    std::vector<Phase> phases;
    for (const ReadCurve& curve : curves) {
      warm_up([&] { curve.read(warp_lanes); });
      for (unsigned lanes = 1; lanes <= warp_lanes; ++lanes) {
        phases.push_back(run_phase(curve.name + "_" + std::to_string(lanes), repeats_, rig.log(),
                                   [&] { curve.read(lanes); }));
      }
    }

    rig.check_reads();
    const KernelTimes times = rig.log().read();
    figures.add_phases(phases, times);
    for (std::size_t curve = 0; curve < curve_count; ++curve) {
      add_curve(curves[curve], std::span(phases).subspan(curve * warp_lanes, warp_lanes), times,
                figures);
    }
  }

 private:
  [[nodiscard]] std::size_t elements() const { return (std::size_t{1} << 20) * mi_elements_; }

  void add_curve(const ReadCurve& curve, std::span<const Phase> phases, const KernelTimes& times,
                 Figures& figures) const {
    const std::size_t bytes_for_each_lane = elements() / warp_lanes * curve.bytes_per_lane;
    std::vector<double> kernel_ns;
    for (const Phase& phase : phases) {
      kernel_ns.push_back(median_kernel_ns(phase, times));
      figures.add_transfer(phase.name, kernel_ns.size() * bytes_for_each_lane, kernel_ns.back());
    }
    const std::vector<std::size_t> steps = find_steps(kernel_ns);
    figures.add_count(curve.name + ".steps", steps.size(), "steps");
    for (std::size_t step = 0; step < steps.size(); ++step) {
      figures.add_count(curve.name + ".step_" + std::to_string(step + 1), steps[step] + 1, "lanes");
    }
  }

  int mi_elements_ = 64;
  int repeats_ = 3;
};

}  // namespace

Listing warp_read() {
  return {.name = "warp-read",
          .summary = "Reads floats, doubles, or floats and ints with 1 to 32 lanes of each warp.",
          .create = create<WarpRead>};
}

}  // namespace cuperturb::workloads
