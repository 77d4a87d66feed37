#include <fmt/format.h>

#include <cstdlib>

#include "analysis/measure/program.hpp"
#include "analysis/model/sample.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/wording.hpp"
#include "cuperturb/environment.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/injection.hpp"
#include "tool/machine/drivers.hpp"
#include "tool/machine/gpu_monitor.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/profilers/usual_folders.hpp"
#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

using State = Check::State;

constexpr const char* trial_workload = "concurrent-kernels";
constexpr const char* needs_toolkit = "Build cuperturb where the CUDA Toolkit is installed.";

Sample run_trial(const Arguments& command, bool with_recorder, SignalWatch& signals) {
  constexpr Nanoseconds patience = 60 * second;
  const TemporaryFolder folder;
  const Injector injector;
  Launch launch = Injector::plain_launch(command, folder.path());
  launch.output_folder = folder.path();
  injector.add_witness(launch);
  if (with_recorder) {
    Injector::add_recorder(launch, environment::mode::kernels);
  }
  const Supervision supervision = supervise(launch, patience, signals);
  const TraceFolder content = read_trace_folder(folder.path());
  return measure_run({supervision, content.traces, content.unreadable}, command);
}

Check check_witness(SignalWatch& signals) {
  if (!std::filesystem::exists(installation::witness())) {
    return {"witness", State::problem, installation::witness().string() + " is missing.",
            "Move the whole install tree, not the program alone."};
  }
  if (!run_trial({installation::program(), "--version"}, false, signals).witness_complete) {
    return {"witness", State::problem, "It does not load, or cannot write its trace.",
            "Keep cuperturb on a file system that allows execution, and results on one that "
            "allows shared mappings."};
  }
  return {"witness", State::ok, "It loads and writes its trace."};
}

Check check_supervisor() {
  const std::string cpus = "CPUs " + allowed_cpus(0).to_list();
  if (!proc_number(read_proc_file("/proc/self/sched"), "se.nr_migrations")) {
    return {"supervisor", State::note, cpus + ". This kernel does not count thread migrations."};
  }
  return {"supervisor", State::ok, cpus + "; migrations and context switches are counted."};
}

Check check_gpu(const DriverProbe& driver) {
  if (driver.gpus.empty()) {
    return {"gpu", State::problem,
            "None: " + driver.problem + ". Reports and experiments on CPU programs still work.",
            "Check nvidia-smi and CUDA_VISIBLE_DEVICES; start a container with --gpus or --nv."};
  }
  return {"gpu", State::ok,
          fmt::format("{} × {}; the driver supports CUDA {}.", driver.gpus.size(),
                      driver.gpus.front().name, driver.cuda_version)};
}

Check check_overlap(const DriverProbe& driver) {
  if (driver.gpus.empty()) {
    return {"overlap", State::note, "What a GPU can overlap is unknown without one."};
  }
  const VisibleGpu& gpu = driver.gpus.front();
  const char* const copies = gpu.copy_engines == 0 ? "copies cannot run beside kernels"
                             : gpu.copy_engines == 1
                                 ? "one copy at a time can run beside kernels"
                                 : "copies in both directions can run beside kernels";
  const char* const queues = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS");
  return {"overlap", gpu.concurrent_kernels && gpu.copy_engines > 0 ? State::ok : State::note,
          fmt::format("Kernels {} run together, on {}. With {}, {}. Work queues: {}.",
                      gpu.concurrent_kernels ? "can" : "cannot",
                      counted(gpu.multiprocessors, "multiprocessor"),
                      counted(gpu.copy_engines, "copy engine"), copies,
                      queues != nullptr ? queues : "8, the default")};
}

Check check_monitor(const DriverProbe& driver) {
  const GpuMonitor monitor(driver.gpus);
  const auto condition = monitor.condition();
  if (!condition) {
    return {"nvml", State::note, "Not available, so a busy or throttled GPU goes unnoticed.",
            "It comes with the NVIDIA driver, as libnvidia-ml.so.1."};
  }
  const auto& [throttled, others, clock_mhz, near_cpus] = *condition;
  const std::string driver_version = monitor.driver_version();
  const std::string state = fmt::format(
      "Driver {}, {}, {}{}.", driver_version.empty() ? "unknown" : driver_version,
      clock_mhz ? fmt::format("{} MHz", *clock_mhz) : "clock unknown",
      others ? counted(*others, "other program") + " on the GPU" : "other programs unknown",
      !throttled   ? ", throttling unknown"
      : *throttled ? ", throttled"
                   : "");
  if (throttled.value_or(false) || others > 0U) {
    return {"nvml", State::note, state, "Expect noisy timings until the GPU is idle and cool."};
  }
  if (!throttled || !others || !clock_mhz) {
    return {"nvml", State::note, state,
            "NVML does not answer, as under MIG or without permission, so make sure yourself that "
            "the GPU is idle and cool."};
  }
  return {"nvml", State::ok, state};
}

Check check_recorder(const DriverProbe& driver, SignalWatch& signals) {
  if (!std::filesystem::exists(installation::recorder())) {
    return {"recorder", State::problem, "It was not built.", needs_toolkit};
  }
  const std::filesystem::path workload = installation::workload(trial_workload);
  if (driver.gpus.empty() || !std::filesystem::exists(workload) ||
      !std::filesystem::exists(installation::witness())) {
    return {"recorder", State::note, "Installed, but not tried: that needs a GPU and a workload."};
  }
  const Sample run = run_trial({workload}, true, signals);
  const std::uint64_t recorded = run.gpu.recorded_launches;
  if (!run.succeeded() || recorded == 0 || recorded != run.gpu.witnessed_launches) {
    return {"recorder", State::problem,
            fmt::format("Under it, {} {}, and {} of {} launches are recorded. {}", trial_workload,
                        ending_text(run.ending, run.code), recorded, run.gpu.launches,
                        fmt::join(texts_of(run.warnings), " ")),
            fmt::format("Point {} at a libcupti that suits CUDA {}.", environment::cupti_path,
                        driver.cuda_version)};
  }
  return {
      "recorder", State::ok,
      fmt::format("It and the witness both see all {} launches of {}.", recorded, trial_workload)};
}

Check check_workloads() {
  const std::filesystem::path workload = installation::workload(trial_workload);
  return std::filesystem::exists(workload)
             ? Check{"workloads", State::ok, "In " + workload.parent_path().string()}
             : Check{"workloads", State::note, "They were not built.", needs_toolkit};
}

Check check_profilers() {
  Arguments present;
  for (const Preset& preset : all_presets()) {
    if (const auto program = preset.is_program ? locate_tool(preset.name) : std::nullopt) {
      present.push_back(*program);
    }
  }
  return present.empty()
             ? Check{"profilers", State::note,
                     "None of NVIDIA's is on the PATH or in its usual folder."}
             : Check{"profilers", State::ok, fmt::format("Found {}.", fmt::join(present, ", "))};
}

Check check_drivers() {
  Arguments found;
  bool can_try_one = false;
  for (const std::filesystem::path& folder : compatibility_folders()) {
    try {
      found.push_back(
          fmt::format("{} is in {}.", examine_drivers({folder}).front().name, folder.string()));
      can_try_one = true;
    } catch (const InputError& problem) {
      found.push_back(fmt::format("It {}.", problem.what()));
    }
  }
  if (found.empty()) {
    found.emplace_back("No forward-compatible driver was found for --driver to try.");
  }
  return {
      "drivers", can_try_one ? State::ok : State::note, fmt::format("{}", fmt::join(found, " ")),
      can_try_one ? "Try one with 'cuperturb suite --quick --driver DIR'." : how_to_get_a_driver};
}

Check check_environment() {
  Arguments set;
  for (const char* name : {"CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_MAX_CONNECTIONS",
                           "CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH", "LD_PRELOAD"}) {
    if (std::getenv(name) != nullptr) {
      set.emplace_back(name);
    }
  }
  if (set.empty()) {
    return {"environment", State::ok, "No variable is set that would disturb the baseline."};
  }
  return {"environment", State::note,
          fmt::format("Set, and so part of the baseline too: {}.", fmt::join(set, ", ")),
          "Unset what your program does not normally run with."};
}

}  // namespace

ExitStatus doctor_command(const Arguments& arguments) {
  const auto line =
      CommandLine::parse({"doctor",
                          "",
                          "Tries each part of cuperturb, and says how to fix what does not work.",
                          {listing_format_option()}},
                         arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Format format = requested_listing_format(*line, "'doctor'");
  SignalWatch signals;
  const DriverProbe driver = probe_driver();
  const std::vector<Check> checks{check_witness(signals), check_supervisor(),
                                  check_gpu(driver),      check_overlap(driver),
                                  check_monitor(driver),  check_recorder(driver, signals),
                                  check_workloads(),      check_profilers(),
                                  check_drivers(),        check_environment()};
  if (signals.interrupted()) {
    return ExitStatus::interrupted;
  }
  fmt::print("{}", format == Format::json ? render_json(checks) : render_text(checks));
  return ExitStatus::finished;
}

}  // namespace cuperturb
