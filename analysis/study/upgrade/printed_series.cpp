// The series in what the bundled workloads print.
#include <charconv>
#include <map>

#include "analysis/read/logs/text.hpp"
#include "analysis/read/regex.hpp"
#include "analysis/study/upgrade/upgrade.hpp"
#include "cuperturb/environment.hpp"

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

}  // namespace

// The bundled workloads print "workload: NAME", and then a line "PHASE.FIGURE: VALUE UNIT" each.
std::vector<Series> series_printed_by(const std::string& workload,
                                      std::span<const std::string> outputs) {
  static const Regex timed(R"(^([^.]*)\.(time|latency): ([\d.e+-]+) ([um])s$)");
  std::map<std::pair<Measure, std::string>, std::vector<double>> samples;
  for (const std::string& output : outputs) {
    bool is_its_part = false;
    for_each_line(output, [&](const TextLine& line) {
      if (line.text.starts_with("workload: ")) {
        is_its_part = line.text == "workload: " + workload;
      }
      const Match match = is_its_part ? timed.search(line.text) : Match{};
      double ns = 0;
      if (!match.empty()) {
        std::from_chars(match[3].begin(), match[3].end(), ns);
        ns *= static_cast<double>(match[4] == "u" ? microsecond : millisecond);
      }
      if (ns > 0 && match[2] == "time") {
        samples[{Measure::curve_point, std::string(match[1])}].push_back(ns);
      } else if (ns > 0 && calls_of_phases.contains(match[1])) {
        samples[{Measure::call, calls_of_phases.at(match[1])}].push_back(ns);
      }
    });
  }
  return transformed(samples, [](const auto& entry) {
    const auto& [measure, name] = entry.first;
    return Series{measure, name, entry.second, measure == Measure::call ? 1.0 : 0.0};
  });
}

std::optional<std::pair<std::string, int>> curve_point_named(const std::string& name) {
  const std::size_t cut = name.rfind('_');
  int parameter = 0;
  if (cut == std::string::npos ||
      std::from_chars(&name[cut + 1], name.data() + name.size(), parameter).ec != std::errc{}) {
    return std::nullopt;
  }
  return std::pair(name.substr(0, cut), parameter);
}

}  // namespace cuperturb
