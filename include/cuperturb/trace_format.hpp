// The binary layout of a trace file, which one library writes for one process image.
//
//   FileHeader, padded to header_bytes | chunk | chunk | ...
//   chunk: ChunkHeader | record | record | ... | zeros
//
// The file is SOURCE-PID.cptrace, with -1, -2... after the id if that name is taken, as after exec.
// Everything is little-endian and 8-byte aligned, and reserved fields are zero. A chunk belongs to
// one thread, whose records are in the order written; sort by time across threads. Zeros between
// chunks are space that was claimed but not used.
//
// A minor version may add kinds, flags and enumerators, and fields at the end of the file header or
// of a record without a tail. Readers skip what they do not know. Anything else takes a major
// version, which older readers refuse.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cuperturb::format {

inline constexpr std::array<char, 8> file_magic{'C', 'U', 'P', 'T', 'R', 'A', 'C', 'E'};
inline constexpr std::uint32_t chunk_magic = 0x4B4E4843;  // "CHNK"
inline constexpr std::uint16_t major_version = 1;
inline constexpr std::uint16_t minor_version = 7;
inline constexpr std::size_t word_bytes = 8;
/// Chunks start on multiples of this, so a reader can find the next one after a damaged one.
inline constexpr std::size_t chunk_alignment = 4096;
inline constexpr const char* file_extension = ".cptrace";
/// Beside the traces. Each line is "MONOTONIC_NS PID WAITING_PID WAIT_STATUS".
inline constexpr const char* exits_file_name = "exits";
/// Beside them too, and empty. It asks the witness to attach the recorder.
inline constexpr const char* attach_file_name = "attach";
/// The names of the canary's kernels begin so.
inline constexpr const char* canary_kernel_prefix = "cuperturb_canary_";

enum class Source : std::uint16_t {
  witness = 1,
  recorder = 2,
  /// What an experiment keeps of another profiler's trace. An operation's `correlation` is the
  /// number of its call among the witness's submits, counted from 1 in the order of time.
  profiler = 3,
};

/// One moment on both clocks. Records hold the writer's own "ticks"; readers map them to
/// CLOCK_MONOTONIC through every pair in the file. With fewer than two, a tick is a nanosecond.
struct ClockPair {
  std::uint64_t ticks;
  std::uint64_t monotonic_ns;
};

struct FileHeader {
  std::array<char, 8> magic;
  std::uint16_t major;
  std::uint16_t minor;
  Source source;
  std::uint8_t exit_status = 0;  ///< As the witness saw it; zero also where it is not known.
  std::uint8_t reserved;
  std::uint32_t pid;
  std::uint32_t parent_pid;
  std::uint64_t header_bytes;  ///< Offset of the first chunk.
  std::uint64_t file_bytes;    ///< End of the last chunk handed out; a shorter file was truncated.
  ClockPair opened;
  ClockPair closed;  ///< Zero unless the process left in an orderly way.
  /// Dropped by CUPTI, or for a nearly full disk, RLIMIT_FSIZE or the cap of 4 GiB.
  std::uint64_t lost_records;
};

struct ChunkHeader {
  std::uint32_t magic;
  std::uint32_t thread;
  std::uint64_t bytes;  ///< With this header.
  ClockPair opened;
};

enum class RecordKind : std::uint16_t {
  end_of_chunk = 0,
  name = 1,
  process = 2,
  clock = 3,
  notice = 4,
  call = 5,
  thread = 6,
  affinity = 7,
  canary = 8,
  operation = 9,
  api = 10,
  gpu_wait = 11,
  marker = 12,
  overhead = 13,
  device = 14,
  stream = 15,
  nvtx = 16,
  host_probe = 17,
  context = 18,
  gpu_memory = 19,
  cupti_client = 20,
};

/// Written last, so that a record is either whole or absent. A record is its fixed part, then an
/// optional tail of bytes padded with zeros; each record that has a tail says what it holds.
struct RecordHeader {
  RecordKind kind;
  std::uint16_t words;  ///< Size of the whole record.
};

// ---- Either library

enum class NameSpace : std::uint32_t {
  api = 1,          ///< Keyed by CallRecord::api or ApiRecord::api, which vary between files.
  kernel = 2,       ///< Keyed by a launch's CallRecord::subject or by OperationRecord::name.
  nvtx_string = 3,  ///< Keyed by NvtxRecord::string.
};

/// Tail: the text. A key may be named again (handles are reused); the latest name so far holds.
struct NameRecord {
  static constexpr RecordKind kind = RecordKind::name;
  RecordHeader header;
  NameSpace space;
  std::uint64_t key;
  std::uint64_t time;
};

enum ProcessFlag : std::uint32_t {
  process_forked = 1U << 0U,  ///< A copy of its parent that has not executed anything else.
  process_arguments_cut = 1U << 1U,
};

/// Tail: the path given to exec, then `argument_count` arguments, each ended by a zero byte.
struct ProcessRecord {
  static constexpr RecordKind kind = RecordKind::process;
  RecordHeader header;
  std::uint32_t flags;
  std::uint32_t argument_count;
  std::uint32_t reserved;
};

struct ClockRecord {
  static constexpr RecordKind kind = RecordKind::clock;
  RecordHeader header;
  std::uint32_t reserved;
  ClockPair pair;
};

enum class NoticeCode : std::uint32_t {
  remark = 0,       ///< Worth telling; nothing is missing.
  attached = 1,     ///< The recorder works. The text is its mode, or a profiler's format.
  stood_aside = 2,  ///< Another CUPTI client owns the process.
  failed = 3,       ///< Collection stopped or never began.
  /// The witness saw a tool arrive in the process. The text is its library's file name.
  tool_loaded = 4,
  /// The text is the file name of the process's libcuda. With links resolved, it ends in a version.
  driver_loaded = 5,
  cupti_loaded = 6,  ///< The text is the number from cuptiGetVersion.
  preloaded = 7,     ///< The text is the file name of another library in LD_PRELOAD.
  driver_path = 8,   ///< The text is checksum_of() its resolved path, in decimal.
};

/// Tells things apart without naming them: a path can name a user. It is 64-bit FNV-1a.
constexpr std::uint64_t checksum_of(std::string_view text) {
  std::uint64_t checksum = 0xcbf29ce484222325;
  for (const char byte : text) {
    checksum = (checksum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return checksum;
}

/// Tail: the text.
struct NoticeRecord {
  static constexpr RecordKind kind = RecordKind::notice;
  RecordHeader header;
  NoticeCode code;
  std::uint64_t time;
};

// ---- The witness

/// What a driver call does, and so what CallRecord's `stream`, `subject` and `amount` hold.
enum class CallKind : std::uint8_t {
  other = 0,               ///< If it instantiates a graph, subject: the result; amount: its kernels
  kernel_launch = 1,       ///< subject: function; amount: launch_shape()
  graph_launch = 2,        ///< subject: executable graph
  copy = 3,                ///< amount: bytes
  memset = 4,              ///< amount: bytes
  host_function = 5,       ///< Host callbacks and stream memory operations.
  context_wait = 6,        ///< Waits for all streams of a context. subject: that, if it is named
  stream_wait = 7,         ///< A synchronize or a query.
  event_wait = 8,          ///< A synchronize or a query. subject: event
  event_record = 9,        ///< subject: event
  stream_wait_event = 10,  ///< subject: event
  allocate = 11,           ///< Allocating, registering or mapping. amount: bytes
  release = 12,
  module_load = 13,
  stream_create = 14,   ///< stream: the new one; subject: its green context; amount: its flags
  initialize = 15,      ///< Driver and context set-up and tear-down.
  profiler_start = 16,  ///< The program asks a profiler to open its window.
  profiler_stop = 17,
};

enum CallFlag : std::uint8_t {
  call_synchronous = 1U << 0U,  ///< A memset, or a copy of host memory, without a stream.
  call_failed = 1U << 1U,       ///< Includes a query that answered "not ready".
  call_captured = 1U << 2U,     ///< Went into a graph under capture; nothing was submitted.
  call_nested = 1U << 3U,       ///< Made from inside another watched call.
  call_by_tool = 1U << 4U,      ///< Made by a profiler or by the canary.
  call_query = 1U << 5U,        ///< A wait that does not block.
};

/// Stream 0 is recorded as the default stream that it stands for.
inline constexpr std::uint64_t legacy_stream = 1;
inline constexpr std::uint64_t per_thread_stream = 2;
/// Of an event that a whole context records or waits for. CallRecord::amount is that context.
inline constexpr std::uint64_t every_stream = 3;

/// AMD's tracers state blocks of more threads than 16 bits hold. Such a shape has this bit set.
inline constexpr std::uint64_t wide_shape = std::uint64_t{1} << 63U;

constexpr unsigned thread_bits_in(std::uint64_t shape) {
  return (shape & wide_shape) != 0 ? 32 : 16;
}

constexpr std::uint64_t launch_shape(std::uint64_t blocks, std::uint64_t threads_per_block) {
  const std::uint64_t width = (threads_per_block >> 16U) != 0 ? wide_shape : 0;
  return width | ((blocks << thread_bits_in(width)) & ~wide_shape) |
         static_cast<std::uint32_t>(threads_per_block);
}

constexpr std::uint64_t blocks_in(std::uint64_t shape) {
  return (shape & ~wide_shape) >> thread_bits_in(shape);
}

constexpr std::uint64_t threads_in(std::uint64_t shape) {
  return shape & ((std::uint64_t{1} << thread_bits_in(shape)) - 1);
}

struct CallRecord {
  static constexpr RecordKind kind = RecordKind::call;
  RecordHeader header;
  std::uint16_t api;
  CallKind call;
  std::uint8_t flags;
  std::uint64_t begin;
  std::uint64_t end;  ///< Zero while the call has not returned.
  std::uint64_t stream;
  std::uint64_t subject;
  std::uint64_t amount;
};

/// Written by each thread as it starts, and for the main thread when the witness loads.
/// Tail: `mask_bytes` of CPU mask (bit n is CPU n), then the file name of the module that holds the
/// thread's start routine (empty for the main thread).
struct ThreadRecord {
  static constexpr RecordKind kind = RecordKind::thread;
  RecordHeader header;
  std::uint32_t creator;  ///< Zero for the main thread.
  std::uint64_t time;
  std::uint64_t routine_offset;  ///< Within its module, so it is the same in every run.
  std::uint32_t mask_bytes;
  std::uint32_t reserved;
};

/// A successful change of a CPU mask through libc, thread attributes included.
/// Tail: `mask_bytes` of the mask now in force, then the file name of the calling module.
struct AffinityRecord {
  static constexpr RecordKind kind = RecordKind::affinity;
  RecordHeader header;
  std::uint32_t target;  ///< Thread id, never zero; it may belong to another process.
  std::uint64_t time;
  std::uint32_t mask_bytes;
  std::uint32_t reserved;
};

enum class CanaryPattern : std::uint8_t { plain = 0, with_event = 1 };

enum class CanaryOutcome : std::uint8_t {
  concurrent = 0,  ///< The waiting kernel saw the other one.
  serialized = 1,  ///< It reached its deadline.
  error = 2,       ///< The probe could not run.
};

struct CanaryRecord {
  static constexpr RecordKind kind = RecordKind::canary;
  RecordHeader header;
  CanaryPattern pattern;
  CanaryOutcome outcome;
  std::uint8_t launch_blocked;  ///< The waiting kernel had ended when its launch returned.
  std::uint8_t reserved;
  std::uint64_t time;
};

/// A fixed piece of work that the witness timed on a thread that launches.
struct HostProbeRecord {
  static constexpr RecordKind kind = RecordKind::host_probe;
  RecordHeader header;
  std::uint32_t reserved;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint64_t cpu_wait_ns;  ///< All that the thread has waited for a CPU so far; zero if unknown.
};

/// The thread's calls from here on are made in this context.
struct ContextRecord {
  static constexpr RecordKind kind = RecordKind::context;
  RecordHeader header;
  std::uint32_t reserved;
  std::uint64_t context;
};

/// The memory that anyone is using on the calling thread's GPU.
struct GpuMemoryRecord {
  static constexpr RecordKind kind = RecordKind::gpu_memory;
  RecordHeader header;
  std::uint32_t reserved;
  std::uint64_t time;
  std::uint64_t used_bytes;
};

/// A client of CUPTI in the program has turned the tracing of kernels on or off.
struct CuptiClientRecord {
  static constexpr RecordKind kind = RecordKind::cupti_client;
  RecordHeader header;
  std::uint32_t is_on;
  std::uint64_t time;
};

enum class NvtxAction : std::uint32_t { mark = 0, push = 1, pop = 2, start = 3, end = 4 };

/// One NVTX call. Tail: its text, unless that is a registered string.
struct NvtxRecord {
  static constexpr RecordKind kind = RecordKind::nvtx;
  RecordHeader header;
  NvtxAction action;
  std::uint64_t time;
  std::uint64_t domain;  ///< Its handle; zero for the default domain.
  std::uint64_t range;   ///< The id of a start or an end.
  std::uint64_t string;  ///< The handle of a registered string, or zero.
};

// ---- The recorder

enum class OperationKind : std::uint8_t { kernel = 1, copy = 2, memset = 3, graph = 4 };

enum class CopyDirection : std::uint8_t {
  unknown = 0,
  to_device = 1,
  to_host = 2,
  on_device = 3,
  on_host = 4,
  peer = 5,
};

enum OperationFlag : std::uint8_t {
  operation_pageable = 1U << 0U,  ///< One side of the copy is pageable host memory.
  operation_in_graph = 1U << 1U,
};

/// Work that ran on a GPU. Zero times mean that CUPTI did not know them.
struct OperationRecord {
  static constexpr RecordKind kind = RecordKind::operation;
  RecordHeader header;
  OperationKind operation;
  CopyDirection direction;
  std::uint8_t flags;
  std::uint8_t device;
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t amount;  ///< launch_shape() of a kernel, else bytes.
  std::uint32_t stream;  ///< Unique within the process.
  std::uint32_t correlation;
  std::uint32_t name;  ///< Of a kernel; else zero.
  std::uint16_t registers_per_thread;
  std::uint16_t shared_memory_kib;  ///< Static plus dynamic per block, rounded up.
};

/// A runtime or driver call as CUPTI saw it.
struct ApiRecord {
  static constexpr RecordKind kind = RecordKind::api;
  RecordHeader header;
  std::uint32_t api;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint32_t thread;
  std::uint32_t correlation;
  std::uint32_t result;
  std::uint32_t is_runtime;
};

/// A wait as CUPTI saw it. `call` is one of the three waits or stream_wait_event.
struct GpuWaitRecord {
  static constexpr RecordKind kind = RecordKind::gpu_wait;
  RecordHeader header;
  CallKind call;
  std::array<std::uint8_t, 3> reserved;
  std::uint64_t begin;
  std::uint64_t end;
  std::uint32_t stream;
  std::uint32_t correlation;
};

enum class MarkerEdge : std::uint32_t { instant = 0, begin = 1, end = 2 };

/// One edge of an NVTX range; the two share `id`. Tail: the text, except at the end edge.
struct MarkerRecord {
  static constexpr RecordKind kind = RecordKind::marker;
  RecordHeader header;
  MarkerEdge edge;
  std::uint64_t time;
  std::uint32_t id;
  std::uint32_t thread;
};

/// Time that CUPTI attributes to itself or to the driver. Tail: what it went on.
struct OverheadRecord {
  static constexpr RecordKind kind = RecordKind::overhead;
  RecordHeader header;
  std::uint32_t thread;
  std::uint64_t begin;
  std::uint64_t end;
};

/// Tail: the model name.
struct DeviceRecord {
  static constexpr RecordKind kind = RecordKind::device;
  RecordHeader header;
  std::uint32_t device;
  std::uint32_t multiprocessors;
  std::uint32_t warps_per_multiprocessor;
  std::uint32_t blocks_per_multiprocessor;
  std::uint32_t registers_per_multiprocessor;
  std::uint32_t shared_bytes_per_multiprocessor;
  std::uint32_t copy_engines;
};

enum class StreamKind : std::uint32_t { blocking = 0, non_blocking = 1, legacy_default = 2 };

struct StreamRecord {
  static constexpr RecordKind kind = RecordKind::stream;
  RecordHeader header;
  std::uint32_t stream;
  StreamKind stream_kind;
  std::int32_t priority;
};

static_assert(sizeof(FileHeader) == 80 && sizeof(ChunkHeader) == 32 && sizeof(RecordHeader) == 4);
static_assert(sizeof(NameRecord) == 24 && sizeof(ProcessRecord) == 16);
static_assert(sizeof(ClockRecord) == 24 && sizeof(NoticeRecord) == 16);
static_assert(sizeof(CallRecord) == 48 && sizeof(ThreadRecord) == 32);
static_assert(sizeof(AffinityRecord) == 24 && sizeof(CanaryRecord) == 16);
static_assert(sizeof(OperationRecord) == 48 && sizeof(ApiRecord) == 40);
static_assert(sizeof(GpuWaitRecord) == 32 && sizeof(MarkerRecord) == 24);
static_assert(sizeof(OverheadRecord) == 24 && sizeof(DeviceRecord) == 32);
static_assert(sizeof(StreamRecord) == 16 && sizeof(NvtxRecord) == 40);
static_assert(sizeof(HostProbeRecord) == 32 && sizeof(ContextRecord) == 16);
static_assert(sizeof(GpuMemoryRecord) == 24 && sizeof(CuptiClientRecord) == 16);

}  // namespace cuperturb::format
