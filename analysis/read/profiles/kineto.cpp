#include "analysis/read/profiles/kineto.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "analysis/read/profiles/callback_ids.hpp"
#include "analysis/read/profiles/kineto_json.hpp"
#include "analysis/read/profiles/not_a_trace.hpp"
#include "analysis/read/profiles/records.hpp"
#include "analysis/read/profiles/time_shift.hpp"

namespace cuperturb {
namespace {

// More would wait for the one that reads and splits.
constexpr unsigned most_parsing_threads = 4;
// In 2096. A time and the base time can then be added.
constexpr Nanoseconds latest_kineto_time = 4'000'000'000 * second;

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Of "Memcpy HtoD (Pageable -> Device)".
CopyDirection direction_in_name(std::string_view name) {
  // In the order of CUPTI's kinds of copies.
  constexpr std::array kinds{"HtoD", "DtoH", "HtoA", "AtoH", "AtoA",
                             "AtoD", "DtoA", "DtoD", "HtoH", "PtoP"};
  const auto* kind = std::find_if(kinds.begin(), kinds.end(),
                                  [name](const char* each) { return mentions(name, each); });
  return kind == kinds.end() ? CopyDirection::unknown
                             : direction_of_copy_kind(kind - kinds.begin() + 1);
}

CallKind wait_named(std::string_view name) {
  // In the order of CUPTI's types of synchronization.
  constexpr std::array types{"Event Sync", "Stream Wait Event", "Stream Sync", "Context Sync"};
  return kind_of_wait_type(std::find(types.begin(), types.end(), name) - types.begin() + 1);
}

/// The events that one thread has read, or all.
struct KinetoEvents {
  ProcessRecords records;
  std::set<std::uint32_t> calling_pids;
  std::uint64_t unreadable = 0;
  bool is_from_pytorch = false;
  bool tells_streams = true;
  bool tells_memory_kinds = true;

  void add(const KinetoEvent& event) {
    if (event.category == KinetoCategory::other) {
      return;
    }
    is_from_pytorch = true;
    const bool is_timed = event.begin && event.duration && *event.begin >= -latest_kineto_time &&
                          *event.begin < latest_kineto_time && *event.duration >= 0 &&
                          *event.duration < latest_kineto_time;
    // The records take an end before the beginning for what it is.
    const CallTimes times =
        is_timed ? CallTimes{*event.begin, *event.begin + *event.duration} : CallTimes{1, 0};
    const auto span = [&] {
      return NamedSpan{times.begin, times.end, event.tid.value_or(0),
                       records.timeline.names.intern(event.name)};
    };
    switch (event.category) {
      case KinetoCategory::kernel:
        return add_operation(event, times, OperationKind::kernel);
      case KinetoCategory::copy:
        return add_operation(event, times, OperationKind::copy);
      case KinetoCategory::memset:
        return add_operation(event, times, OperationKind::memset);
      case KinetoCategory::call:
        return add_call(event, times);
      case KinetoCategory::wait:
        return add_wait(event, times);
      case KinetoCategory::annotation:
        return records.add_range(span());
      case KinetoCategory::overhead:
        return records.add_overhead(span());
      case KinetoCategory::framework:
      case KinetoCategory::other:
        return;
    }
  }

  void add_operation(const KinetoEvent& event, CallTimes times, OperationKind kind) {
    tells_streams &= event.stream || event.tid;
    Operation operation{.start = times.begin,
                        .end = times.end,
                        .amount = event.bytes,
                        .stream = event.stream.value_or(event.tid.value_or(0)),
                        .correlation = event.correlation,
                        .device = static_cast<std::uint8_t>(event.device.value_or(event.pid)),
                        .kind = kind};
    if (kind == OperationKind::kernel) {
      operation.name = records.timeline.names.intern(event.name);
      operation.amount = format::launch_shape(event.blocks, event.threads_per_block);
      operation.registers_per_thread = static_cast<std::uint16_t>(event.registers_per_thread);
      operation.shared_memory_kib = kib_rounded_up(event.shared_bytes);
    } else if (kind == OperationKind::copy) {
      operation.direction = direction_in_name(event.name);
      operation.pageable = mentions(event.name, "Pageable");
      // AMD's traces say "Host".
      tells_memory_kinds &= mentions(event.name, "->") && !mentions(event.name, "Host");
    }
    records.add(operation);
  }

  void add_call(const KinetoEvent& event, CallTimes times) {
    calling_pids.insert(event.pid);
    // Kineto's name for a function that is newer than itself.
    const bool is_unnamed = event.name == "INVALID";
    const Api api =
        records.api_named(is_unnamed ? runtime_function(event.callback_id) : event.name);
    records.add_call(api, times, event.tid.value_or(0), event.correlation, false);
  }

  void add_wait(const KinetoEvent& event, CallTimes times) {
    const std::uint32_t subject = event.awaited_event ? subject_of_event(*event.awaited_event) : 0;
    records.add_wait({.begin = times.begin,
                      .end = times.end,
                      .stream = stream_or_zero(event.stream.value_or(0)),
                      .subject = subject,
                      .correlation = event.correlation,
                      .kind = wait_named(event.name)});
    if (event.awaited_correlation != 0) {
      records.links.push_back({event.awaited_correlation, event.awaited_stream, subject});
    }
  }

  void absorb(KinetoEvents other) {
    records.absorb(std::move(other.records));
    calling_pids.merge(other.calling_pids);
    unreadable += other.unreadable;
    is_from_pytorch |= other.is_from_pytorch;
    tells_streams &= other.tells_streams;
    tells_memory_kinds &= other.tells_memory_kinds;
  }
};

/// Threads take turns at the splitter, and parse what they have got side by side.
class KinetoReading {
 public:
  explicit KinetoReading(JsonSplitter& splitter) : splitter_(splitter) {}

  KinetoEvents read_all() {
    KinetoEvents all = read(1);
    std::vector<std::future<KinetoEvents>> helpers;
    if (!splitter_.has_ended()) {
      helpers.resize(std::clamp(std::thread::hardware_concurrency(), 1U, most_parsing_threads) - 1);
    }
    for (std::future<KinetoEvents>& helper : helpers) {
      helper = std::async([this] { return read(all_batches); });
    }
    all.absorb(read(all_batches));
    for (std::future<KinetoEvents>& helper : helpers) {
      all.absorb(helper.get());
    }
    return all;
  }

 private:
  static constexpr std::size_t all_batches = ~std::size_t{0};

  KinetoEvents read(std::size_t batches) {
    KinetoEvents events;
    KinetoParser parser;
    for (EventBatch batch; batches > 0 && take(batch); --batches) {
      for (const EventBatch::Extent extent : batch.events) {
        if (const auto event = parser.event(batch, extent)) {
          events.add(*event);
        } else {
          ++events.unreadable;
        }
      }
    }
    return events;
  }

  bool take(EventBatch& batch) {
    const std::lock_guard turn(mutex_);
    // It stays set if the splitter throws, and so stops the other threads.
    if (std::exchange(has_failed_, true)) {
      return false;
    }
    const bool has_events = splitter_.next(batch);
    has_failed_ = false;
    return has_events;
  }

  JsonSplitter& splitter_;
  std::mutex mutex_;
  bool has_failed_ = false;
};

[[noreturn]] void refuse_without_gpu_work(const KinetoEvents& events, const JsonSplitter& splitter,
                                          const std::string& origin) {
  if (splitter.is_cut_off()) {
    throw InputError(origin + " is a JSON trace that is cut off before its first GPU work");
  }
  if (events.unreadable > 0) {
    throw InputError(
        fmt::format("{} is damaged: no GPU work can be read, and {} of its events are "
                    "not valid JSON",
                    origin, events.unreadable));
  }
  if (events.is_from_pytorch || mentions(splitter.surroundings(), "\"schemaVersion\"")) {
    throw InputError(origin +
                     " is a PyTorch profiler trace with no GPU work, only the CPU's: the program "
                     "used no GPU, or it was recorded without ProfilerActivity.CUDA");
  }
  throw NotATrace(origin +
                  " is a JSON file, but no trace of PyTorch's profiler: none of its entries is a "
                  "kernel, a copy or a CUDA call");
}

void warn_of_losses(ImportedTrace& trace, const KinetoEvents& events, const JsonSplitter& splitter,
                    const std::string& origin) {
  const auto warn_if = [&](bool is_lost, const std::string& what) {
    if (is_lost) {
      trace.is_incomplete = true;
      trace.warnings.push_back(origin + what);
    }
  };
  warn_if(splitter.is_cut_off(), " is cut off. Only its whole events are counted.");
  warn_if(events.unreadable > 0,
          fmt::format(" has events that are not valid JSON: {} left out.", events.unreadable));
  warn_if(splitter.has_sequel(), " goes on after the end of its trace. The rest is left out.");
  warn_if(mentions(splitter.surroundings(), "Exceeded max GPU buffer count"),
          " lacks the end of its GPU work: the profiler's buffers were full.");
}

}  // namespace

ImportedTrace read_kineto(ByteStream& text, const std::string& origin, const ImportLimits& limits) {
  JsonSplitter splitter(text, origin, limits);
  KinetoEvents events = KinetoReading(splitter).read_all();
  if (!events.records.has_gpu_work()) {
    refuse_without_gpu_work(events, splitter, origin);
  }
  ImportedTrace trace{.format = "kineto"};
  warn_of_losses(trace, events, splitter, origin);
  const bool is_merged = events.calling_pids.size() > 1;
  if (is_merged) {
    events.records.timeline.calls.clear();
    events.records.timeline.waits.clear();
    trace.warnings.push_back(
        origin +
        " holds several processes, and its GPU work does not say whose it is. Their calls are left "
        "out. A folder with a trace for each rank tells more.");
  }

  KinetoHeader header = KinetoParser().header(splitter.surroundings());
  Timeline timeline = std::move(events.records).finish();
  timeline.can_tell.streams = events.tells_streams;
  timeline.can_tell.memory_kinds = events.tells_memory_kinds;
  timeline.can_tell.correlation &= !is_merged;
  timeline.devices = std::move(header.devices);
  keep_used_devices(timeline);
  shift_times(timeline, header.base_time < latest_kineto_time ? header.base_time : 0);
  trace.processes.push_back(
      {.pid = events.calling_pids.size() == 1 ? *events.calling_pids.begin() : 0,
       .rank = header.rank,
       .timeline = std::move(timeline)});
  return trace;
}

}  // namespace cuperturb
