// What each Measure is called, and how it behaves.
#pragma once

#include <string>
#include <tuple>

#include "analysis/model/names.hpp"
#include "analysis/study/upgrade/small_result.hpp"

namespace cuperturb {

inline constexpr EnumNames<Measure, 11> measure_names{{{
    {Measure::program_time, "program-time"},
    {Measure::bursts, "bursts"},
    {Measure::overlap, "overlap"},
    {Measure::launch_cost, "launch-cost"},
    {Measure::call, "call"},
    {Measure::setup_call, "setup-call"},
    {Measure::kernel, "kernel"},
    {Measure::curve_point, "curve-point"},
    {Measure::printed_cost, "printed-cost"},
    {Measure::printed_rate, "printed-rate"},
    {Measure::process_time, "process-time"},
}}};

/// Figures of one class drift about equally between two visits to a machine.
enum class DriftClass {
  gpu,    ///< What the GPU does by itself.
  host,   ///< Totals that the host's speed sets.
  call,   ///< One kind of call that is made often, or a launch.
  setup,  ///< One that is rare, or whose work is the operating system's.
};

inline constexpr EnumNames<DriftClass, 4> drift_class_names{{{
    {DriftClass::gpu, "gpu"},
    {DriftClass::host, "host"},
    {DriftClass::call, "call"},
    {DriftClass::setup, "setup"},
}}};

struct MeasureTraits {
  const char* label;  ///< Stands for a series that has no name.
  const char* unit;
  const char* source;
  DriftClass host_part;  ///< Of the part that follows the host's speed.
  bool higher_is_better = false;
};

const MeasureTraits& traits_of(Measure measure);

/// Names one series of a result.
struct FigureKey {
  std::string workload;
  std::string profiler;  ///< Empty for the program itself.
  Measure measure = Measure::program_time;
  std::string name;

  bool operator<(const FigureKey& other) const {
    return std::tie(workload, profiler, measure, name) <
           std::tie(other.workload, other.profiler, other.measure, other.name);
  }

  /// "program time", "cuLaunchKernel"
  [[nodiscard]] std::string subject() const;
};

}  // namespace cuperturb
