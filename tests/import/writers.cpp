#include "tests/import/writers.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <map>
#include <random>

#include "analysis/read/file_content.hpp"
#include "tests/import/made_up_trace.hpp"
#include "tool/machine/temporary_folder.hpp"

namespace cuperturb::testing {
namespace {

std::vector<std::string> shuffled(std::vector<std::string> records, unsigned seed) {
  std::shuffle(records.begin(), records.end(), std::mt19937(seed));
  return records;
}

std::string microseconds_text(Nanoseconds time) {
  return fmt::format("{}.{:03}", time / microsecond, time % microsecond);
}

std::string json_escaped(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return escaped;
}

std::string kineto_copy_name(const Operation& copy) {
  const char* host = copy.pageable ? "Pageable" : "Pinned";
  return copy.direction == CopyDirection::to_device
             ? fmt::format("Memcpy HtoD ({} -> Device)", host)
             : fmt::format("Memcpy DtoH (Device -> {})", host);
}

/// One byte less than the KiB that it is rounded up to.
std::uint32_t shared_bytes_of(const Operation& kernel) {
  return kernel.shared_memory_kib * 1024U - 1;
}

/// What differs between the two databases.
struct Dialect {
  const char* schema;
  const char* kernels;
  const char* strings;
  Nanoseconds epoch;
  int pageable_memory;  ///< Pinned and device memory follow it.
  std::string process;  ///< What each row of GPU work ends with.
};

std::vector<std::string> rows_of_work(const Timeline& timeline, const Dialect& dialect) {
  std::vector<std::string> rows;
  for (const Operation& each : timeline.operations) {
    const auto add = [&](const char* table, const std::string& own) {
      rows.push_back(fmt::format("CUPTI_ACTIVITY_KIND_{} values({},{},{},{},{},{}{})", table,
                                 each.start + dialect.epoch, each.end + dialect.epoch, each.device,
                                 each.stream, each.correlation, own, dialect.process));
    };
    const int host = dialect.pageable_memory + (each.pageable ? 0 : 1);
    const int device = dialect.pageable_memory + 2;
    if (each.kind == OperationKind::kernel) {
      add(dialect.kernels,
          fmt::format("{},{},{},1,2,4,{},2,100,{}", each.name, each.registers_per_thread,
                      format::blocks_in(each.amount) / 2, format::threads_in(each.amount) / 8,
                      shared_bytes_of(each) - 100));
    } else if (each.kind == OperationKind::memset) {
      add("MEMSET", std::to_string(each.amount));
    } else if (each.direction == CopyDirection::to_device) {
      add("MEMCPY", fmt::format("{},1,{},{}", each.amount, host, device));
    } else {
      add("MEMCPY", fmt::format("{},2,{},{}", each.amount, device, host));
    }
  }
  return rows;
}

void write_database(const std::filesystem::path& file, const Timeline& timeline,
                    const Dialect& dialect, std::vector<std::string> rows, unsigned order) {
  std::map<NameId, std::string> strings;
  for (const HostCall& call : timeline.calls) {
    strings[call.api] = timeline.names[call.api] + "_ptsz_v7000";
    strings[call.kernel] = timeline.names[call.kernel];
  }
  for (const NamedSpan& range : timeline.ranges) {
    strings[range.name] = timeline.names[range.name];
  }
  for (const auto& [id, text] : strings) {
    rows.push_back(fmt::format("{} values({},'{}')", dialect.strings, id, text));
  }
  const std::vector<std::string> work = rows_of_work(timeline, dialect);
  rows.insert(rows.end(), work.begin(), work.end());

  const std::string place = "start, end, deviceId, streamId, correlationId";
  const std::string size =
      "registersPerThread, gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, "
      "dynamicSharedMemory";
  std::filesystem::remove(file);
  run_sql(file, fmt::format("begin; {} insert into {}; commit",
                            fmt::format(fmt::runtime(dialect.schema), place, size),
                            fmt::join(shuffled(std::move(rows), order), "; insert into ")));
}

constexpr const char* nsys_schema = R"(
  create table StringIds(id integer primary key, value);
  create table CUPTI_ACTIVITY_KIND_KERNEL({0}, demangledName, {1}, globalPid);
  create table CUPTI_ACTIVITY_KIND_MEMCPY({0}, bytes, copyKind, srcKind, dstKind, globalPid);
  create table CUPTI_ACTIVITY_KIND_MEMSET({0}, bytes, globalPid);
  create table CUPTI_ACTIVITY_KIND_RUNTIME(start, end, eventClass, globalTid, correlationId, nameId,
                                           returnValue);
  create table CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(start, end, streamId, correlationId, globalPid,
                                                   syncType, eventId);
  create table NVTX_EVENTS(start, end, eventType, text, globalTid, textId);)";

constexpr const char* nvprof_schema = R"(
  create table StringTable(_id_ integer primary key, value);
  create table CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL({0}, name, {1});
  create table CUPTI_ACTIVITY_KIND_KERNEL({0}, name, {1});
  create table CUPTI_ACTIVITY_KIND_MEMCPY({0}, bytes, copyKind, srcKind, dstKind);
  create table CUPTI_ACTIVITY_KIND_MEMSET({0}, bytes);
  create table CUPTI_ACTIVITY_KIND_RUNTIME(cbid, start, end, processId, threadId, correlationId,
                                           returnValue);
  create table CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(type, start, end, correlationId, streamId,
                                                   cudaEventId);
  create table CUPTI_ACTIVITY_KIND_MARKER(flags, timestamp, id, objectKind, objectId, name);)";

}  // namespace

std::vector<std::string> kineto_events(const Timeline& timeline, const KinetoStyle& style) {
  std::vector<std::string> events;
  const auto add = [&](const char* category, const char* of_2021, const std::string& name,
                       Nanoseconds begin, Nanoseconds end, std::uint32_t pid, std::uint32_t tid,
                       const std::string& arguments) {
    events.push_back(fmt::format(
        "{{\n \"ph\": \"X\", \"cat\": \"{}\", \"name\": \"{}\", \"pid\": {}, \"tid\": {},\n"
        " \"ts\": {}, \"dur\": {},\n \"args\": {{{}}}\n}}",
        style.is_of_2021 ? of_2021 : category, json_escaped(name), pid,
        style.is_of_2021 ? fmt::format("\"{}\"", tid) : std::to_string(tid),
        microseconds_text(begin + style.epoch), microseconds_text(end - begin), arguments));
  };
  for (const Operation& each : timeline.operations) {
    const auto add_work = [&](const char* category, const char* of_2021, const std::string& name,
                              const std::string& own) {
      add(category, of_2021, name, each.start, each.end, 99, 99,
          fmt::format(R"("device": {}, "stream": {}, "correlation": {}, {})", each.device,
                      each.stream, each.correlation, own));
    };
    const std::string bytes = fmt::format(R"("bytes": {})", each.amount);
    if (each.kind == OperationKind::copy) {
      add_work("gpu_memcpy", "Memcpy", kineto_copy_name(each), bytes);
    } else if (each.kind == OperationKind::memset) {
      add_work("gpu_memset", "Memset", "Memset (Device)", bytes);
    } else {
      add_work(
          "kernel", "Kernel", timeline.names[each.name],
          fmt::format(R"("registers per thread": {}, "shared memory": {}, )"
                      R"("grid": [{}, 1, 2], "block": [4, {}, 2])",
                      each.registers_per_thread, shared_bytes_of(each),
                      format::blocks_in(each.amount) / 2, format::threads_in(each.amount) / 8));
    }
    add("gpu_user_annotation", "", "not work", each.start, each.end, 0, 7, "");
  }
  for (const HostCall& call : timeline.calls) {
    add("cuda_runtime", "Runtime", timeline.names[call.api], call.begin, call.end, style.pid,
        call.thread, fmt::format(R"("correlation": {})", call.correlation));
    add("cpu_op", "Operator", "aten::add", call.begin, call.end, style.pid, call.thread,
        R"("Input Dims": [[1, 2], []], "Inputs": [{"a": 1}, {"ph": "X"}])");
  }
  for (const HostCall& wait : timeline.waits) {
    add("cuda_sync", "cuda_sync", "Stream Sync", wait.begin, wait.end, 0, 0,
        fmt::format(R"("stream": {}, "correlation": {})", wait.stream, wait.correlation));
  }
  for (const NamedSpan& range : timeline.ranges) {
    add("user_annotation", "user_annotation", timeline.names[range.name], range.begin, range.end,
        style.pid, range.thread, "");
  }
  return shuffled(std::move(events), style.order);
}

std::string kineto_text(const Timeline& timeline, const KinetoStyle& style) {
  return fmt::format(
      "{{\n\"schemaVersion\": 1, {}\n\"traceEvents\": [\n{}\n],\n\"traceName\": \"t.json\"\n}}\n",
      style.rank ? fmt::format(R"("distributedInfo": {{"rank": {}}},)", *style.rank) : "",
      fmt::join(kineto_events(timeline, style), ",\n"));
}

void write_nsys(const std::filesystem::path& file, const Timeline& timeline, unsigned order) {
  const std::uint64_t process = std::uint64_t{1} << 48U | std::uint64_t{made_up_pid} << 24U;
  std::vector<std::string> rows;
  for (const HostCall& call : timeline.calls) {
    for (const int event_class : {0, 67}) {
      rows.push_back(fmt::format("CUPTI_ACTIVITY_KIND_RUNTIME values({},{},{},{},{},{},0)",
                                 call.begin, call.end, event_class, process + call.thread,
                                 call.correlation, call.api));
    }
  }
  for (const HostCall& wait : timeline.waits) {
    rows.push_back(
        fmt::format("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION values({},{},{},{},{},3,4294967295)",
                    wait.begin, wait.end, wait.stream, wait.correlation, process));
  }
  for (const NamedSpan& range : timeline.ranges) {
    const bool is_registered = range.name % 2 == 0;
    rows.push_back(fmt::format("NVTX_EVENTS values({},{},59,{},{},{})", range.begin, range.end,
                               is_registered ? "null" : "'" + timeline.names[range.name] + "'",
                               process + range.thread,
                               is_registered ? std::to_string(range.name) : "null"));
  }
  write_database(file, timeline,
                 {nsys_schema, "KERNEL", "StringIds", 0, 0, fmt::format(",{}", process)},
                 std::move(rows), order);
}

void write_nvprof(const std::filesystem::path& file, const Timeline& timeline, unsigned order) {
  constexpr Nanoseconds epoch = 1'496'933'427'584'362'152;
  const std::map<std::string, int> callback_ids{{"cudaLaunchKernel", 211},
                                                {"cudaMemcpyAsync", 41},
                                                {"cudaMemset", 49},
                                                {"cudaStreamSynchronize", 131}};
  std::vector<std::string> rows;
  rows.reserve(timeline.calls.size());
  for (const HostCall& call : timeline.calls) {
    rows.push_back(fmt::format("CUPTI_ACTIVITY_KIND_RUNTIME values({},{},{},{},{},{},0)",
                               callback_ids.at(timeline.names[call.api]), call.begin + epoch,
                               call.end + epoch, made_up_pid, call.thread, call.correlation));
  }
  for (const HostCall& wait : timeline.waits) {
    rows.push_back(fmt::format("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION values(3,{},{},{},{},-1)",
                               wait.begin + epoch, wait.end + epoch, wait.correlation,
                               wait.stream));
  }
  for (const NamedSpan& range : timeline.ranges) {
    const auto add = [&](int flags, Nanoseconds time, NameId name) {
      rows.push_back(fmt::format(
          "CUPTI_ACTIVITY_KIND_MARKER values({},{},{},2,x'67120000{:02x}00000000000000',{})", flags,
          time + epoch, range.name, range.thread, name));
    };
    add(2, range.begin, range.name);
    add(4, range.end, 0);
  }
  write_database(file, timeline, {nvprof_schema, "CONCURRENT_KERNEL", "StringTable", epoch, 1, ""},
                 std::move(rows), order);
}

void run_sql(const std::filesystem::path& file, const std::string& statements) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  const int status = sqlite3_exec(database, ("pragma synchronous = off; " + statements).c_str(),
                                  nullptr, nullptr, nullptr);
  const std::string problem = sqlite3_errmsg(database);
  sqlite3_close(database);
  BOOST_TEST_REQUIRE(status == SQLITE_OK, problem);
}

std::string gzipped(const std::string& bytes) {
  const TemporaryFolder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return read_file(folder / "packed");
}

std::string gunzipped_file(const std::filesystem::path& file) {
  std::string bytes;
  std::array<char, 65536> piece{};
  gzFile packed = gzopen(file.c_str(), "rb");
  for (int count = 0; (count = gzread(packed, piece.data(), piece.size())) > 0;) {
    bytes.append(piece.data(), count);
  }
  gzclose(packed);
  return bytes;
}

std::filesystem::path own_trace(const std::string& name) {
  return std::filesystem::path(SOURCE_FOLDER) / "tests/data/traces/own" / name;
}

}  // namespace cuperturb::testing
