// One GPU, simulated in real time. Work gets its start and end when it is submitted; waiting is
// sleeping until then. No data moves.
//
// A kernel's name says what it does:
//   spin...     runs for as many nanoseconds as its first parameter (64 bits) says
//   ..._wait    (Rendezvous*, deadline in ns) runs until the flag is set or the deadline passes
//   ..._signal  (Rendezvous*) sets the flag
//
// CUDA_LAUNCH_BLOCKING=1 works as in the real driver. FAKE_DRIVER_SERIALIZE stands in for a
// profiler: `kernels` runs kernels in turn, `events` makes all later work wait for a recorded
// event.
#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "tests/doubles/driver/observation.hpp"

namespace cuperturb::doubles {

/// A kernel with this many blocks leaves no room for another.
inline constexpr std::uint32_t gpu_filling_blocks = 1024;
inline constexpr std::uint64_t copied_bytes_per_ns = 10;

struct Rendezvous {
  enum Outcome : std::uint32_t { running = 0, saw_flag = 1, timed_out = 2 };
  std::uint32_t flag;
  std::uint32_t outcome;
};

struct Work {
  SimulatedOperation operation{};
  std::uint64_t duration_ns = 0;
  Rendezvous* awaits = nullptr;
  Rendezvous* signals = nullptr;
};

struct Graph {
  struct Node {
    Work work;
    std::vector<std::size_t> after;
  };
  std::uint32_t id = 0;
  std::vector<Node> nodes;
};

/// A place in a stream's order: a time, or during capture the nodes that later work follows.
struct Position {
  std::uint64_t reached_ns = 0;
  Graph* capture = nullptr;
  std::vector<std::size_t> last_nodes;
};

struct Stream {
  std::uint32_t id = 0;
  bool blocking = true;
  Position end;
  std::uint64_t kernels_end_ns = 0;
};

class SimulatedGpu {
 public:
  /// Never destroyed: exit handlers still call the driver.
  static SimulatedGpu& instance();

  CUstream create_stream(bool blocking);
  void serialize_kernels(bool serialize) { serializes_kernels_ = serialize; }

  void submit(const ObservedCall& call, CUstream handle, const Work& work);
  void launch(const ObservedCall& call, CUstream handle, const Graph& graph);
  void record(Position& event, CUstream handle);
  void order_after(const Position& event, CUstream handle);

  CUresult begin_capture(CUstream handle);
  /// Null if the stream was not capturing.
  Graph* end_capture(CUstream handle);
  bool is_capturing(CUstream handle);

  std::uint64_t end_of(CUstream handle);
  std::uint64_t end_of(const Position& event);
  std::uint64_t end_of_all_work();
  bool has_reached(std::uint64_t time_ns);
  void wait_until(std::uint64_t time_ns);

 private:
  struct WaitingKernel {
    Rendezvous* rendezvous;
    Stream* stream;
    std::uint64_t end_ns;
  };

  SimulatedGpu();
  Stream& add_stream(bool blocking);
  Stream& stream_of(CUstream handle);
  std::uint64_t ready_time(const Stream& stream);
  SimulatedOperation schedule(const Work& work, Stream& stream, std::uint64_t ready_ns);
  std::uint64_t start_of_kernel(const Work& work, std::uint64_t ready_ns);
  void release_waiters(Rendezvous& rendezvous, std::uint64_t time_ns);

  std::mutex mutex_;
  std::deque<Stream> streams_;  ///< The first is the legacy default stream.
  std::vector<WaitingKernel> waiting_kernels_;
  std::array<std::uint64_t, 6> engine_free_ns_{};  ///< By copy direction.
  std::uint64_t gpu_full_until_ns_ = 0;
  std::uint64_t last_event_ns_ = 0;
  std::uint32_t graph_count_ = 0;
  std::atomic<bool> serializes_kernels_;
  bool serializes_events_;
  bool blocks_launches_;
};

inline SimulatedGpu& gpu() {
  return SimulatedGpu::instance();
}

/// What stream 0 means to the `_ptsz` form of a call.
inline CUstream or_per_thread(CUstream stream) {
  return stream == nullptr ? CU_STREAM_PER_THREAD : stream;
}

}  // namespace cuperturb::doubles
