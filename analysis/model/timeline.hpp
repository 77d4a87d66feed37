// What one process did on the host and on its GPUs, whichever tool recorded it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <algorithm>
#include <optional>
#include "analysis/model/time.hpp"
#include "cuperturb/trace_format.hpp"

namespace cuperturb {

using format::CallKind;
using format::CopyDirection;
using format::OperationKind;
using format::StreamKind;

/// What a source is able to tell. An empty list means "none happened" only where this says so.
struct Abilities {
  bool operations = false;       ///< GPU work is listed, with durations.
  bool operation_times = false;  ///< Its start and end lie on one clock.
  bool streams = false;
  bool memory_kinds = false;
  bool launch_shapes = false;
  bool host_calls = false;
  bool correlation = false;  ///< Operations are numbered in the order of their calls.
};

/// An index into a NameTable. Zero is the empty name.
using NameId = std::uint32_t;

class NameTable {
 public:
  NameId intern(std::string_view name);
  [[nodiscard]] const std::string& operator[](NameId id) const { return names_.at(id); }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_{""};
  std::unordered_map<std::string, NameId> ids_{{"", 0}};
};

/// Makes of a function of a name one of its id, which works out each value only once.
template <typename Value>
class PerName {
 public:
  PerName(const NameTable& names, Value (*work_out)(std::string_view))
      : names_(names), work_out_(work_out) {}

  Value operator()(NameId name) {
    values_.resize(std::max(values_.size(), std::size_t{name} + 1));
    std::optional<Value>& value = values_[name];
    return value ? *value : value.emplace(work_out_(names_[name]));
  }

 private:
  const NameTable& names_;
  Value (*work_out_)(std::string_view);
  std::vector<std::optional<Value>> values_;
};

/// Whether a kernel of this name talks to other GPUs, so that its length includes waiting for them.
[[nodiscard]] bool is_communication(std::string_view symbol);

inline bool is_canary_kernel(std::string_view symbol) {
  return symbol.starts_with(format::canary_kernel_prefix);
}

struct Operation {
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  std::uint64_t amount = 0;  ///< format::launch_shape() of a kernel, else bytes.
  std::uint32_t stream = 0;
  std::uint32_t correlation = 0;
  NameId name = 0;
  std::uint16_t registers_per_thread = 0;
  std::uint16_t shared_memory_kib = 0;
  std::uint8_t device = 0;
  OperationKind kind = OperationKind::kernel;
  CopyDirection direction = CopyDirection::unknown;
  bool pageable = false;
  bool in_graph = false;
  bool communicates = false;
  bool migrates = false;  ///< Pages of managed memory that the driver moves unasked.

  [[nodiscard]] Nanoseconds duration() const { return end - start; }
};

/// A runtime or driver call. format::CallKind says what `stream`, `subject` and `amount` hold.
struct HostCall {
  Nanoseconds begin = 0;
  Nanoseconds end = 0;  ///< Equal to `begin` if it never returned.
  std::uint64_t stream = 0;
  std::uint64_t subject = 0;
  std::uint64_t amount = 0;
  std::uint32_t thread = 0;
  std::uint32_t correlation = 0;  ///< The witness's submits are numbered from 1.
  NameId api = 0;
  NameId kernel = 0;
  CallKind kind = CallKind::other;
  std::uint8_t flags = 0;  ///< Of format::CallFlag.
  bool returned = true;
  std::uint16_t context = 0;  ///< Numbered in the order of first use; zero also if it is unknown.

  [[nodiscard]] Nanoseconds duration() const { return end - begin; }
  [[nodiscard]] bool has(format::CallFlag flag) const { return (flags & flag) != 0; }
};

/// An NVTX range, or time that a profiler accounts to itself.
struct NamedSpan {
  Nanoseconds begin = 0;
  Nanoseconds end = 0;
  std::uint32_t thread = 0;
  NameId name = 0;
};

/// CUPTI also calls it overhead when the driver loads or compiles code, or its queue is full.
[[nodiscard]] bool is_profilers_own(const NamedSpan& overhead, const NameTable& names);

/// A fixed piece of work that the witness timed, to see how fast the host was.
struct HostProbe {
  Nanoseconds time = 0;
  Nanoseconds length = 0;
  Nanoseconds cpu_wait = 0;  ///< All that the thread had waited for a CPU by then.
  std::uint32_t thread = 0;
};

struct Device {
  std::uint32_t id = 0;
  std::string name;
  std::uint32_t multiprocessors = 0;
  std::uint32_t warps_per_multiprocessor = 0;
  std::uint32_t blocks_per_multiprocessor = 0;
  std::uint32_t registers_per_multiprocessor = 0;
  std::uint32_t shared_bytes_per_multiprocessor = 0;
  std::uint32_t copy_engines = 0;
  std::uint32_t compute_major = 0;  ///< Zero if it is unknown.
};

/// The lists of spans are sorted by their beginning.
struct Timeline {
  Abilities can_tell;
  NameTable names;
  std::vector<Operation> operations;
  std::vector<HostCall> calls;
  std::vector<HostCall> waits;  ///< As the GPU tracer saw them; `calls` may list them too.
  std::vector<NamedSpan> ranges;
  std::vector<NamedSpan> overheads;
  std::vector<HostProbe> host_probes;
  std::vector<Window> canary_pauses;  ///< When its probes held the program up.
  std::vector<Device> devices;
  std::unordered_map<std::uint32_t, StreamKind> stream_kinds;
  std::unordered_map<std::uint32_t, std::int32_t> stream_priorities;  ///< Zero where unlisted.
  /// Operations left out of `operations` because their times were missing or impossible.
  std::uint64_t untimed_operations = 0;
  bool is_serial = false;  ///< Its kernels were traced with CUPTI's serializing kind.

  [[nodiscard]] std::int32_t priority_of(std::uint32_t stream) const {
    const auto priority = stream_priorities.find(stream);
    return priority != stream_priorities.end() ? priority->second : 0;
  }
  /// When its last call or work ends, and `earliest` if that is later.
  [[nodiscard]] Nanoseconds end(Nanoseconds earliest = 0) const;
};

// What a call means, in the same terms for every source.

/// Stands for a stream or an event that the source does not name. The witness names them all.
inline constexpr std::uint64_t unknown_handle = 0;

/// A stream as one number. Every context has its own default streams, and every thread too.
inline std::uint64_t stream_of(const HostCall& call) {
  // No handle lies this high.
  const std::uint64_t context = std::uint64_t{call.context} << 48U;
  return call.stream == format::per_thread_stream ? ~(context | call.thread)
         : call.stream == format::legacy_stream   ? context | call.stream
                                                  : call.stream;
}

/// Whether the program itself made the call, and it had effect on the GPU now.
inline bool is_programs_own(const HostCall& call) {
  return (call.flags & (format::call_failed | format::call_captured | format::call_nested |
                        format::call_by_tool)) == 0;
}

inline bool is_launch(const HostCall& call) {
  return call.kind == CallKind::kernel_launch || call.kind == CallKind::graph_launch;
}

/// Whether the call hands work to the GPU.
inline bool is_submit(const HostCall& call) {
  return is_launch(call) || call.kind == CallKind::copy || call.kind == CallKind::memset ||
         call.kind == CallKind::host_function;
}

inline bool is_made_submit(const HostCall& call) {
  return is_submit(call) && is_programs_own(call) && call.returned;
}

/// Whether the call returns only once earlier work has ended. A copy can be both.
inline bool is_wait(const HostCall& call) {
  return call.kind == CallKind::context_wait || call.kind == CallKind::stream_wait ||
         call.kind == CallKind::event_wait ||
         (call.kind == CallKind::copy && call.has(format::call_synchronous));
}

/// Whether the call stands behind all the work of its context.
inline bool follows_all_work(const HostCall& call) {
  return call.kind == CallKind::context_wait ||
         (call.kind == CallKind::event_record && call.stream == format::every_stream);
}

/// Whether the call makes the host or a stream wait, and the source does not say for what.
inline bool is_vague_wait(const HostCall& call) {
  const bool joins = call.kind == CallKind::stream_wait_event;
  return ((joins || call.kind == CallKind::stream_wait) && call.stream == unknown_handle) ||
         ((joins || call.kind == CallKind::event_wait) && call.subject == unknown_handle);
}

/// The kind of call that submits such work.
inline CallKind call_behind(const Operation& operation) {
  if (operation.in_graph || operation.kind == OperationKind::graph) {
    return CallKind::graph_launch;
  }
  if (operation.kind == OperationKind::kernel) {
    return CallKind::kernel_launch;
  }
  return operation.kind == OperationKind::copy ? CallKind::copy : CallKind::memset;
}

}  // namespace cuperturb
