#include "analysis/study/upgrade/measures.hpp"

#include <map>

namespace cuperturb {

const MeasureTraits& traits_of(Measure measure) {
  static const std::map<Measure, MeasureTraits> traits{
      {Measure::program_time, {program_time_metric, "ns", "witness", DriftClass::host}},
      {Measure::bursts, {"time in bursts", "ns", "witness", DriftClass::host}},
      {Measure::overlap, {"work at once", "kernels", "recorder", DriftClass::host, true}},
      {Measure::launch_cost, {"cost of a launch", "ns", "witness", DriftClass::call}},
      {Measure::call, {"host calls", "ns", "witness", DriftClass::call}},
      {Measure::setup_call, {"set-up calls", "ns", "witness", DriftClass::setup}},
      {Measure::kernel, {"kernel times", "ns", "recorder", DriftClass::host}},
      {Measure::curve_point, {"memory curves", "ns", "program", DriftClass::host}},
      {Measure::printed_cost, {"printed figures", "", "program", DriftClass::host}},
      {Measure::printed_rate, {"printed figures", "", "program", DriftClass::host, true}},
      {Measure::process_time, {"process time", "ns", "supervisor", DriftClass::host}},
  };
  return traits.at(measure);
}

std::string FigureKey::subject() const {
  return name.empty() ? traits_of(measure).label : name;
}

}  // namespace cuperturb
