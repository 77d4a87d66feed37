// Threads that live from burst to burst, so that starting them is no part of what is timed.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace cuperturb::workloads {

class ThreadTeam {
 public:
  using Task = std::function<void(int member)>;

  explicit ThreadTeam(int members);

  /// Has every member run `task`, and sleeps until all are done. Rethrows what one of them threw.
  void run(const Task& task);

 private:
  void serve(const std::stop_token& stop, int member);

  std::mutex mutex_;
  std::condition_variable_any task_posted_;
  std::condition_variable task_done_;
  const Task* task_ = nullptr;
  std::size_t tasks_posted_ = 0;
  std::size_t members_busy_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  ///< Last, so that they are joined before the rest goes.
};

}  // namespace cuperturb::workloads
