// A made-up CUDA process. A script makes its calls, and the result is the Run that the supervisor,
// the witness and the recorder would have left. Nothing here was measured.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "tests/analysis/script/scripted_gpu.hpp"

namespace cuperturb::testing {

inline const std::vector<std::string> scripted_command{"./app"};
inline constexpr std::uint32_t scripted_pid = 100;  ///< Also the id of its main thread.
inline constexpr std::uint32_t scripted_multiprocessors = 132;
inline constexpr const char* all_scripted_cpus = "0-15";

struct Kernel {
  std::string name = "spin";
  Nanoseconds duration = 2 * millisecond;
  std::uint32_t blocks = 1;  ///< From 8 for each multiprocessor, it waits for other kernels to end.
  std::uint32_t threads = 256;
  /// As a dependent launch, it starts this long before the kernel ahead of it ends.
  Nanoseconds head_start = 0;
};

struct Copy {
  Nanoseconds duration = 300 * microsecond;
  std::uint64_t bytes = 16U << 20U;
  CopyDirection direction = CopyDirection::to_host;
  bool pageable = false;  ///< Then even the asynchronous call waits for it.
};

class ScriptedProcess {
 public:
  /// Handles, jitter and pick() depend on `seed` alone.
  explicit ScriptedProcess(const Conditions& conditions = {}, std::uint64_t seed = 0);

  void create_stream(Stream stream, StreamKind kind);
  void launch(Stream stream, const Kernel& kernel = {});
  /// A graph of independent kernels.
  void launch_graph(Stream stream, const std::vector<Kernel>& branches);
  void copy_async(Stream stream, const Copy& copy = {});
  void copy_and_wait(const Copy& copy = {});
  void record_event(int event, Stream stream);
  void make_stream_wait(Stream stream, int event);
  void wait_for_event(int event);
  void wait_for_stream(Stream stream);
  void wait_for_all();
  /// Waits for the whole device, as cudaFree does.
  void free_memory();
  /// Any other driver call. The result may be changed until the next call is made.
  HostCall& call(CallKind kind, const std::string& api, Nanoseconds duration);
  void lengthen_last_call(Nanoseconds extra);
  /// Time on the host, outside the driver.
  void compute(Nanoseconds duration);
  /// Time in which the thread is ready to run, but has no CPU.
  void wait_for_cpu(Nanoseconds duration);
  /// As the witness does now and then. It takes none of the script's time.
  void probe_host(Nanoseconds length = 5 * microsecond);
  /// An NVTX range of the present thread around `body`.
  void in_range(const std::string& name, const std::function<void(ScriptedProcess&)>& body);

  /// The new thread inherits the time and the mask of the present one.
  std::uint32_t start_thread(const std::string& module, std::uint64_t routine_offset = 0);
  /// Later steps are this thread's. Each thread has its own time.
  void switch_to(std::uint32_t thread) { thread_ = thread; }
  void set_affinity(const std::string& cpus, const std::string& setter);

  /// The last step of a script: a wait that lasts until the run is killed, or a fatal signal.
  void hang(Nanoseconds timeout = 10 * second);
  void crash(int signal);

  /// A number below `count` that differs from run to run.
  int pick(int count) { return static_cast<int>(random_() % count); }
  [[nodiscard]] const Conditions& conditions() const { return conditions_; }

  [[nodiscard]] Run finish() &&;

 private:
  struct Thread {
    Nanoseconds now = 0;
    CpuSet allowed;
    Nanoseconds cpu_wait = 0;
  };

  Nanoseconds& now() { return threads_.at(thread_).now; }
  double jittered(double factor);
  std::uint64_t handle_of(Stream stream);
  HostCall& call_until(CallKind kind, const std::string& api, Nanoseconds earliest_end);
  Operation operation_for(const Kernel& kernel, Stream stream);
  HostCall& submit(Operation work, const std::string& api, bool blocks, Nanoseconds head_start = 0);
  void add_samples();
  void add_recorder_trace(Run& run);

  Conditions conditions_;
  std::mt19937_64 random_;
  std::uint64_t handle_base_;
  double kernel_stretch_;
  double host_stretch_;
  double call_stretch_;
  ScriptedGpu gpu_;
  Supervision supervision_;
  ProcessTrace witness_;
  Timeline recorded_;
  std::multimap<Nanoseconds, std::vector<std::size_t>> operations_by_call_time_;
  std::set<NameId> loaded_;
  std::map<int, Nanoseconds> events_;
  std::map<std::uint32_t, Thread> threads_;
  std::uint32_t thread_ = scripted_pid;
};

using Script = std::function<void(ScriptedProcess&)>;

Run run_script(const Script& script, const Conditions& conditions = {}, std::uint64_t seed = 0);

/// The traces of the program in a scripted run.
ProcessTrace& witness_trace(Run& run);
ProcessTrace& recorder_trace(Run& run);

}  // namespace cuperturb::testing
