#include "tool/experiment/injection.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "cuperturb/environment.hpp"
#include "tool/experiment/schedule.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/registry.hpp"

namespace cuperturb {
namespace {

void add_profiler(Launch& launch, const Profiler& profiler, std::uint64_t launches) {
  launch.command =
      profiled_command(profiler, launch.command, launch.environment.at(environment::trace_dir));
  for (const std::string& assignment : profiler.variables) {
    const std::size_t equals = assignment.find('=');
    launch.environment[assignment.substr(0, equals)] =
        boost::replace_all_copy(assignment.substr(equals + 1), run_placeholder,
                                launch.environment.at(environment::trace_dir));
  }
  if (const Preset* preset = preset_of(profiler); preset != nullptr && preset->set_variables) {
    preset->set_variables(launch.environment, launches);
  }
  if (!profiler.recorder_mode.empty()) {
    Injector::add_recorder(launch, profiler.recorder_mode);
  }
}

/// ncu is left out: it counts the canary's launches too, so probes would use its window up.
bool opens_late(const ProfilerWindow& window) {
  using enum ProfilerWindow::Trigger;
  return window.trigger == seconds ? window.from > 0
                                   : window.trigger != none && window.trigger != launches;
}

/// A profiler that is not known by name may be the program's own.
bool may_open_in_sight(const Profiler& profiler) {
  using enum ProfilerWindow::Trigger;
  const auto trigger = profiler.window.trigger;
  return trigger == announced || trigger == profiler_api || trigger == cupti_client ||
         (trigger == none && preset_of(profiler) == nullptr && !profiler.does_nothing());
}

/// A canary on duty makes each call a little slower, so it stays in all timed arms or in none.
void add_passing_canary(Launch& launch, const Experiment& experiment, const Arm& arm) {
  launch.environment[environment::canary] = "1";
  if (experiment.hooks.stops_early() ||
      std::ranges::any_of(experiment.profilers, may_open_in_sight)) {
    launch.environment[environment::canary_at_windows] = "1";
  }
  if (ends_in_a_reference(experiment, arm)) {
    launch.environment[environment::late_recorder] = installation::recorder();
    launch.environment[environment::recorder_mode] = environment::mode::kernels;
  }
}

}  // namespace

bool ends_in_a_reference(const Experiment& experiment, const Arm& arm) {
  return !arm.profiler && probes_in_passing(experiment, arm) && experiment.hooks.stops_early() &&
         experiment.hooks.load.empty() && std::filesystem::exists(installation::recorder());
}

std::string preloads_with(const std::string& witness, const std::string& others) {
  const std::size_t first_end = others.find_first_of(" :", others.find_first_not_of(" :"));
  const std::string first = others.substr(0, first_end);
  if (first.find("san.so") == std::string::npos &&
      first.find("libclang_rt.") == std::string::npos) {
    return others.empty() ? witness : witness + ":" + others;
  }
  return first + ":" + witness + others.substr(first.size());
}

Injector::Injector() : witness_(installation::witness()) {
  installation::require_witness();
  // LD_PRELOAD splits at spaces and colons, and has no way to escape them.
  if (witness_.native().find_first_of(" :") != std::string::npos) {
    const std::filesystem::path link = link_folder_.emplace("/tmp") / witness_.filename();
    std::filesystem::create_symlink(witness_, link);
    witness_ = link;
  }
}

Launch Injector::plain_launch(std::vector<std::string> command,
                              const std::filesystem::path& trace_folder) {
  Launch launch{std::move(command), own_environment()};
  for (const char* variable : {environment::canary, environment::canary_throughout,
                               environment::canary_at_windows, environment::late_recorder}) {
    launch.environment.erase(variable);
  }
  launch.environment[environment::trace_dir] = std::filesystem::absolute(trace_folder);
  return launch;
}

void Injector::add_witness(Launch& launch) const {
  std::string& preloads = launch.environment["LD_PRELOAD"];
  preloads = preloads_with(witness_, preloads);
  // GCC's AddressSanitizer aborts if any library is ahead of it, for fear that it defines malloc.
  std::string& options = launch.environment["ASAN_OPTIONS"];
  options = "verify_asan_link_order=0" + (options.empty() ? "" : ":" + options);
}

void Injector::add_recorder(Launch& launch, const std::string& mode) {
  launch.environment["CUDA_INJECTION64_PATH"] = installation::recorder();
  launch.environment["NVTX_INJECTION64_PATH"] = installation::recorder();
  launch.environment[environment::recorder_mode] = mode;
}

Launch Injector::launch_for(const Experiment& experiment, const Arm& arm,
                            const std::filesystem::path& folder) const {
  Launch launch = plain_launch(experiment.command, folder);
  launch.output_folder = folder;
  if (!experiment.hooks.ready.empty()) {
    // Python would hold the awaited line back, since its output goes to a file.
    launch.environment.try_emplace("PYTHONUNBUFFERED", "1");
  }
  if (arm.profiler) {
    add_profiler(launch, experiment.profilers.at(*arm.profiler), experiment.launches);
  }
  if (experiment.candidate) {
    std::string& path = launch.environment["LD_LIBRARY_PATH"];
    path = experiment.candidate->folder + (path.empty() ? "" : ":" + path);
  }
  if (arm.role != Role::bare && experiment.witnessed) {
    add_witness(launch);
  }
  if (arm.role == Role::reference) {
    add_recorder(launch, environment::mode::kernels);
  }
  if (probes_in_passing(experiment, arm)) {
    add_passing_canary(launch, experiment, arm);
  }
  if (arm.role == Role::canary) {
    launch.environment[environment::canary] = "1";
    if (arm.profiler && opens_late(experiment.profilers.at(*arm.profiler).window)) {
      launch.environment[environment::canary_throughout] = "1";
    }
  }
  return launch;
}

}  // namespace cuperturb
