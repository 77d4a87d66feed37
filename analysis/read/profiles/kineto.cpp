// The JSON of PyTorch's profiler, Kineto, from 2021 on. Times are counted from 1970.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>
#include <set>
#include <thread>
#include <utility>

#include "analysis/model/lists.hpp"
#include "analysis/read/corrected/corrected_file.hpp"
#include "analysis/read/profiles/decimal.hpp"
#include "analysis/read/profiles/kineto_time.hpp"
#include "analysis/read/profiles/lenient_json.hpp"
#include "analysis/read/profiles/records.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

// More would wait for the one that reads and splits.
constexpr unsigned most_parsing_threads = 4;

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::uint64_t amount_in(std::string_view token) {
  return std::max<std::int64_t>(scaled_decimal(token, 0).value_or(0), 0);
}

/// In 2021 a thread is "24572" and a stream "stream 7".
std::optional<std::uint32_t> id_in(std::string_view token) {
  const auto number = scaled_decimal(token.substr(token.starts_with("stream ") ? 7 : 0), 0);
  return number && *number != -1 ? std::optional(static_cast<std::uint32_t>(*number))
                                 : std::nullopt;
}

/// The fields that matter here, as they are written; empty where the event lacks one.
struct KinetoEvent {
  std::string_view name, pid, tid, ts, dur;
  std::string_view correlation, callback_id, device, stream, bytes, registers, shared_bytes;
  std::string_view awaited_event, awaited_stream, awaited_correlation;
  std::uint64_t blocks = 0;
  std::uint64_t threads_per_block = 0;

  bool read_field(const char* key, JsonValue& value) {
    if (spells(key, "args")) {
      bool is_json = true;
      const auto read = [&](const char* inner_key, JsonValue& inner) {
        return is_json = read_argument(inner_key, inner);
      };
      return for_each_field(value, read) && is_json;
    }
    if (spells(key, "name")) {
      name = text_of(value);
    }
    keep(key, value, {{"pid", &pid}, {"tid", &tid}, {"ts", &ts}, {"dur", &dur}});
    return true;
  }

  bool read_argument(const char* key, JsonValue& value) {
    if (spells(key, "grid") || spells(key, "block")) {
      std::uint64_t& product = spells(key, "grid") ? blocks : threads_per_block;
      const auto multiply = [&product, so_far = std::uint64_t{1}](JsonValue& each) mutable {
        product = so_far *= amount_in(token_of(each));
        return true;
      };
      return for_each_element(value, multiply);
    }
    keep(key, value,
         {{"correlation", &correlation},
          {"cbid", &callback_id},
          {"device", &device},
          {"stream", &stream},
          {"bytes", &bytes},
          {"registers per thread", &registers},
          {"shared memory", &shared_bytes},
          {"wait_on_cuda_event_id", &awaited_event},
          {"wait_on_stream", &awaited_stream},
          {"wait_on_cuda_event_record_corr_id", &awaited_correlation}});
    return true;
  }

  static void keep(const char* key, JsonValue& value,
                   std::initializer_list<std::pair<std::string_view, std::string_view*>> fields) {
    for (const auto& [known, field] : fields) {
      if (spells(key, known)) {
        *field = token_of(value);
      }
    }
  }

  /// The records take an end before the beginning for a time that is unknown.
  [[nodiscard]] Window times() const {
    const Nanoseconds begin =
        scaled_decimal(ts, places_to_nanoseconds).value_or(latest_kineto_time);
    const Nanoseconds length = scaled_decimal(dur, places_to_nanoseconds).value_or(-1);
    const bool is_timed = begin >= -latest_kineto_time && begin < latest_kineto_time &&
                          length >= 0 && length < latest_kineto_time;
    return is_timed ? Window{begin, begin + length} : Window{1, 0};
  }
};

/// The events that one thread has read, or all.
struct KinetoEvents {
  ProcessRecords records;
  std::set<std::uint32_t> calling_pids;
  std::uint64_t unreadable = 0;
  Nanoseconds last_operator = 0;  ///< When it began.
  bool has_python_calls = false;
  bool is_from_pytorch = false;
  bool tells_streams = true;
  bool tells_memory_kinds = true;

  void read(LenientParser& parser, std::span<char> text);

  template <OperationKind Kind>
  void add_operation(const KinetoEvent& event) {
    const Window times = event.times();
    const auto stream = id_in(event.stream);
    const auto device = id_in(event.device);
    tells_streams &= stream || id_in(event.tid);
    Operation operation{
        .start = times.begin,
        .end = times.end,
        .amount = amount_in(event.bytes),
        .stream = stream ? *stream : id_in(event.tid).value_or(0),
        .correlation = id_in(event.correlation).value_or(0),
        .device = static_cast<std::uint8_t>(device ? *device : id_in(event.pid).value_or(0)),
        .kind = Kind};
    if (Kind == OperationKind::kernel && event.name == whole_graph_name) {
      operation.kind = OperationKind::graph;
    } else if (Kind == OperationKind::kernel) {
      operation.name = records.timeline.names.intern(event.name);
      operation.amount = format::launch_shape(event.blocks, event.threads_per_block);
      operation.registers_per_thread = static_cast<std::uint16_t>(amount_in(event.registers));
      operation.shared_memory_kib = kib_rounded_up(amount_in(event.shared_bytes));
    } else if (Kind == OperationKind::copy) {
      operation.direction = direction_in_name(event.name);
      operation.pageable = mentions(event.name, "Pageable");
      // AMD's traces say "Host".
      tells_memory_kinds &= mentions(event.name, "->") && !mentions(event.name, "Host");
    }
    records.add(operation);
  }

  void add_call(const KinetoEvent& event) {
    calling_pids.insert(id_in(event.pid).value_or(0));
    // Kineto's name for a function that is newer than itself.
    const Api api = event.name == "INVALID"
                        ? records.api_named(runtime_function(id_in(event.callback_id).value_or(0)))
                        : records.api_named(event.name);
    records.add_call(api, event.times(), id_in(event.tid).value_or(0),
                     id_in(event.correlation).value_or(0), false);
  }

  void add_wait(const KinetoEvent& event) {
    // In the order of CUPTI's types of synchronization.
    constexpr std::array types{"Event Sync", "Stream Wait Event", "Stream Sync", "Context Sync"};
    const auto awaited = id_in(event.awaited_event);
    const CallLink link{id_in(event.correlation).value_or(0),
                        stream_or_zero(id_in(event.stream).value_or(0)),
                        awaited ? subject_of_event(*awaited) : 0};
    records.add_wait(event.times(), link,
                     std::find(types.begin(), types.end(), event.name) - types.begin() + 1);
    if (const auto recording = id_in(event.awaited_correlation).value_or(0); recording != 0) {
      records.links.push_back({recording, id_in(event.awaited_stream).value_or(0), link.subject});
    }
  }

  NamedSpan span_of(const KinetoEvent& event) {
    const Window times = event.times();
    return {times.begin, times.end, id_in(event.tid).value_or(0),
            records.timeline.names.intern(event.name)};
  }
  void add_annotation(const KinetoEvent& event) { records.add_range(span_of(event)); }
  void add_overhead(const KinetoEvent& event) { records.add_overhead(span_of(event)); }

  void absorb(KinetoEvents other) {
    records.absorb(std::move(other.records));
    calling_pids.merge(other.calling_pids);
    unreadable += other.unreadable;
    last_operator = std::max(last_operator, other.last_operator);
    has_python_calls |= other.has_python_calls;
    is_from_pytorch |= other.is_from_pytorch;
    tells_streams &= other.tells_streams;
    tells_memory_kinds &= other.tells_memory_kinds;
  }
};

struct KinetoCategory {
  std::string_view name;
  /// Null for PyTorch's own work on the CPU.
  void (KinetoEvents::*add)(const KinetoEvent&) = nullptr;
};

// The capitalized ones are from 2021.
constexpr auto kineto_categories = std::to_array<KinetoCategory>({
    {"cpu_op"},
    {"cuda_runtime", &KinetoEvents::add_call},
    {"kernel", &KinetoEvents::add_operation<OperationKind::kernel>},
    {"python_function"},
    {"cuda_driver", &KinetoEvents::add_call},
    {"gpu_memcpy", &KinetoEvents::add_operation<OperationKind::copy>},
    {"gpu_memset", &KinetoEvents::add_operation<OperationKind::memset>},
    {"cuda_sync", &KinetoEvents::add_wait},
    {"user_annotation", &KinetoEvents::add_annotation},
    {"overhead", &KinetoEvents::add_overhead},
    {"Operator"},
    {"Runtime", &KinetoEvents::add_call},
    {"Kernel", &KinetoEvents::add_operation<OperationKind::kernel>},
    {"Memcpy", &KinetoEvents::add_operation<OperationKind::copy>},
    {"Memset", &KinetoEvents::add_operation<OperationKind::memset>},
});

/// Stops as soon as the event turns out to be of no use, as most are.
void KinetoEvents::read(LenientParser& parser, std::span<char> text) {
  KinetoEvent event;
  const auto* category = kineto_categories.end();
  bool is_json = true;
  bool is_span = false;
  const auto read_field = [&](const char* key, JsonValue& value) {
    if (spells(key, "ph")) {
      return is_span = token_of(value) == "X";
    }
    if (spells(key, "cat")) {
      category = std::ranges::find(kineto_categories, token_of(value), &KinetoCategory::name);
      return category != kineto_categories.end() &&
             (category->add != nullptr || (category->name == "cpu_op" && event.ts.empty()));
    }
    if (category != kineto_categories.end() && category->add == nullptr) {
      KinetoEvent::keep(key, value, {{"ts", &event.ts}});
      return event.ts.empty();
    }
    return is_json = event.read_field(key, value);
  };
  if (!parser.read_fields(text, read_field) || !is_json) {
    ++unreadable;
  } else if (category != kineto_categories.end()) {
    is_from_pytorch |= is_span || category->add == nullptr;
    has_python_calls |= category->name == "python_function";
    if (category->name == "cpu_op") {
      last_operator =
          std::max(last_operator, scaled_decimal(event.ts, places_to_nanoseconds).value_or(0));
    }
    if (is_span && category->add != nullptr) {
      (this->*category->add)(event);
    }
  }
}

/// Threads take turns at the splitter, and parse what they have got side by side.
KinetoEvents read_all_events(JsonSplitter& splitter) {
  const auto read_batches = [&splitter] {
    KinetoEvents events;
    LenientParser parser;
    for (EventBatch batch; splitter.next(batch);) {
      for (const std::span<char> text : batch.events) {
        events.read(parser, text);
      }
    }
    return events;
  };
  std::vector<std::future<KinetoEvents>> others(
      std::clamp(std::thread::hardware_concurrency(), 1U, most_parsing_threads) - 1);
  std::ranges::generate(others, [&] { return std::async(read_batches); });
  KinetoEvents all = read_batches();
  for (std::future<KinetoEvents>& other : others) {
    all.absorb(other.get());
  }
  return all;
}

bool read_device(JsonValue& properties, std::vector<Device>& devices) {
  Device& device = devices.emplace_back();
  return for_each_field(properties, [&device](const char* key, JsonValue& value) {
    constexpr std::uint32_t threads_per_warp = 32;
    const std::uint32_t number = id_in(token_of(value)).value_or(0);
    if (spells(key, "id")) {
      device.id = number;
    } else if (spells(key, "name")) {
      device.name = text_of(value);
    } else if (spells(key, "numSms") || spells(key, "multiProcessorCount")) {
      device.multiprocessors = number;
    } else if (spells(key, "maxThreadsPerMultiprocessor") ||
               spells(key, "maxThreadsPerMultiProcessor")) {
      device.warps_per_multiprocessor = number / threads_per_warp;
    } else if (spells(key, "computeMajor")) {
      device.compute_major = number;
    } else if (spells(key, "regsPerMultiprocessor")) {
      device.registers_per_multiprocessor = number;
    } else if (spells(key, "sharedMemPerMultiprocessor")) {
      device.shared_bytes_per_multiprocessor = number;
    }
    return true;
  });
}

/// Reads as much as it can of what stands around the events.
void read_kineto_header(std::string text, ImportedTrace& trace) {
  constexpr std::array costly{"with_stack", "record_shapes", "profile_memory", "with_flops",
                              "with_modules"};
  ImportedProcess& process = trace.processes.front();
  const std::size_t size = text.size();
  text.resize(size + json_padding);
  const auto read_rank = [&process](const char* key, JsonValue& value) {
    if (spells(key, "rank")) {
      process.rank = id_in(token_of(value));
    }
    return true;
  };
  std::uint64_t base_time = 0;
  bool is_rebuilt = false;
  LenientParser().read_fields({text.data(), size}, [&](const char* key, JsonValue& value) {
    if (spells(key, "deviceProperties") || spells(key, "computeProperties")) {
      return for_each_element(
          value, [&](JsonValue& device) { return read_device(device, process.timeline.devices); });
    }
    for (const char* option : costly) {
      if (spells(key, option) && (token_of(value) == "1" || token_of(value) == "true")) {
        append_once(trace.profiler_options, std::string(option));
      }
    }
    is_rebuilt |= spells(key, "cuperturb");
    if (spells(key, "baseTimeNanoseconds")) {
      base_time = amount_in(token_of(value));
    }
    return !spells(key, "distributedInfo") || for_each_field(value, read_rank);
  });
  if (is_rebuilt) {
    trace.remarks.emplace_back("This timeline was rebuilt by cuperturb, not recorded.");
    // Their cost has been taken out.
    trace.profiler_options.clear();
  }
  keep_used_devices(process.timeline);
  if (std::cmp_less(base_time, latest_kineto_time)) {
    shift_times(process.timeline, static_cast<Nanoseconds>(base_time));
  }
}

/// Newer versions of Kineto stop recording CUDA at a full buffer, and do not say so.
bool goes_on_without_cuda(const Timeline& timeline, Nanoseconds last_operator) {
  if (timeline.operations.empty()) {
    return false;
  }
  const Nanoseconds end = timeline.end();
  const Nanoseconds recorded = end - timeline.operations.front().start;
  return last_operator > end + std::max(recorded / 4, millisecond);
}

[[noreturn]] void refuse_without_gpu_work(const KinetoEvents& events, const JsonSplitter& splitter,
                                          const Input& input) {
  if (splitter.is_cut_off) {
    input.refuse("is a JSON trace that is cut off before its first GPU work");
  }
  if (events.unreadable > 0) {
    input.refuse(
        fmt::format("is damaged: no GPU work can be read, and {} of its events are not valid JSON",
                    events.unreadable));
  }
  if (events.is_from_pytorch || mentions(splitter.surroundings, "\"schemaVersion\"")) {
    input.refuse(
        "is a PyTorch profiler trace with no GPU work, only the CPU's: the program used no GPU, or "
        "it was recorded without ProfilerActivity.CUDA");
  }
  throw NotATrace(input.origin +
                  " is a JSON file, but no trace of PyTorch's profiler: none of its entries is a "
                  "kernel, a copy or a CUDA call");
}

/// Pasted text can begin with a bracket too, as in "[user@host]$".
bool is_json_text(std::string_view first_bytes) {
  static const Regex beginning(R"(^\s*(\{\s*(["}]|$)|\[\s*([{[\]"]|$)))");
  return beginning.is_in(first_bytes);
}

std::optional<ImportedTrace> read_kineto(Input& input) {
  JsonSplitter splitter(input);
  KinetoEvents events = read_all_events(splitter);
  if (!events.records.has_gpu_work()) {
    refuse_without_gpu_work(events, splitter, input);
  }
  ImportedTrace trace;
  const auto warn_if = [&](bool is_lost, const std::string& what) {
    if (is_lost) {
      trace.is_incomplete = true;
      trace.warnings.push_back(input.origin + what);
    }
  };
  warn_if(splitter.is_cut_off, " is cut off. Only its whole events are counted.");
  warn_if(events.unreadable > 0,
          fmt::format(" has events that are not valid JSON: {} left out.", events.unreadable));
  warn_if(splitter.has_sequel, " goes on after the end of its trace. The rest is left out.");
  warn_if(mentions(splitter.surroundings, "Exceeded max GPU buffer count"),
          " lacks the end of its GPU work: the profiler's buffers were full.");
  const bool is_merged = events.calling_pids.size() > 1;
  if (is_merged) {
    events.records.timeline.calls.clear();
    events.records.timeline.waits.clear();
    trace.warnings.push_back(
        input.origin +
        " holds several processes, and its GPU work does not say whose it is. Their calls are left "
        "out. A folder with a trace for each rank tells more.");
  }

  ImportedProcess& process = trace.processes.emplace_back();
  process.pid = events.calling_pids.size() == 1 ? *events.calling_pids.begin() : 0;
  process.timeline = std::move(events.records).finish();
  process.timeline.can_tell.streams = events.tells_streams;
  process.timeline.can_tell.memory_kinds = events.tells_memory_kinds;
  process.timeline.can_tell.correlation &= !is_merged;
  if (!trace.is_incomplete && goes_on_without_cuda(process.timeline, events.last_operator)) {
    trace.warnings.push_back(
        input.origin +
        " goes on with operators long after its last CUDA call. If they use the GPU, the "
        "profiler's buffers were full and the rest of its work is missing: profile fewer steps.");
  }
  if (events.has_python_calls) {
    trace.profiler_options.emplace_back("with_stack");
  }
  read_kineto_header(std::move(splitter.surroundings), trace);
  return trace;
}

}  // namespace

constexpr Reader kineto_reader{"kineto", "PyTorch profiler JSON", "torch", is_json_text,
                               read_kineto};

}  // namespace cuperturb
