// The bundled workloads print "workload: NAME", and then a line "PHASE.FIGURE: VALUE UNIT" each.
#include <charconv>
#include <map>

#include "analysis/read/logs/text.hpp"
#include "analysis/study/upgrade/samples.hpp"

namespace cuperturb {
namespace {

/// The driver calls behind the phases of api-latency. The witness does not see some of them, and
/// cannot tell a wait's own cost from the work that it waits for.
const std::map<std::string_view, std::string> calls_of_phases{
    {"launch_kernel", "cuLaunchKernel"},
    {"memset_async", "cuMemsetD8Async"},
    {"memcpy_async", "cuMemcpyHtoDAsync"},
    {"event_record", "cuEventRecord"},
    {"stream_wait_event", "cuStreamWaitEvent"},
    {"stream_synchronize", "cuStreamSynchronize"},
    {"device_synchronize", "cuCtxSynchronize"},
    {"event_query", "cuEventQuery"},
    {"stream_query", "cuStreamQuery"},
    {"pointer_attributes", "cuPointerGetAttributes"},
    {"event_create_destroy", "cuEventCreate and cuEventDestroy"}};

struct PrintedTime {
  std::string_view phase;
  std::string_view figure;
  double ns = 0;
};

std::optional<PrintedTime> printed_time_in(std::string_view line) {
  const std::size_t colon = line.find(": ");
  const std::size_t dot = line.substr(0, colon).find('.');
  if (colon == std::string_view::npos || dot == std::string_view::npos) {
    return std::nullopt;
  }
  double value = 0;
  const std::string_view unit(std::from_chars(&line[colon + 1] + 1, line.end(), value).ptr,
                              line.end());
  if (!(value > 0) || (unit != " us" && unit != " ms")) {
    return std::nullopt;
  }
  return PrintedTime{line.substr(0, dot), line.substr(dot + 1, colon - dot - 1),
                     value * (unit == " us" ? microsecond : millisecond)};
}

}  // namespace

std::vector<Series> series_printed_by(const std::string& workload,
                                      std::span<const std::string> outputs) {
  std::map<std::pair<Measure, std::string>, std::vector<double>> samples;
  for (const std::string& output : outputs) {
    bool is_its_part = false;
    for_each_line(output, [&](const TextLine& line) {
      if (line.text.starts_with("workload: ")) {
        is_its_part = line.text == "workload: " + workload;
      }
      const auto time = is_its_part ? printed_time_in(line.text) : std::nullopt;
      if (time && time->figure == "time") {
        samples[{Measure::curve_point, std::string(time->phase)}].push_back(time->ns);
      } else if (time && time->figure == "latency" && calls_of_phases.contains(time->phase)) {
        samples[{Measure::call, calls_of_phases.at(time->phase)}].push_back(time->ns);
      }
    });
  }
  std::vector<Series> series;
  series.reserve(samples.size());
  for (const auto& [key, values] : samples) {
    series.push_back({key.first, key.second, values, key.first == Measure::call ? 1.0 : 0.0});
  }
  return series;
}

}  // namespace cuperturb
