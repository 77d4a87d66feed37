#include "workloads/common/thread_team.hpp"

#include <utility>

namespace cuperturb::workloads {

ThreadTeam::ThreadTeam(int members) {
  for (int member = 0; member < members; ++member) {
    threads_.emplace_back([this, member](const std::stop_token& stop) { serve(stop, member); });
  }
}

void ThreadTeam::run(const Task& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  ++tasks_posted_;
  members_busy_ = threads_.size();
  task_posted_.notify_all();
  task_done_.wait(lock, [this] { return members_busy_ == 0; });
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void ThreadTeam::serve(const std::stop_token& stop, int member) {
  std::unique_lock lock(mutex_);
  std::size_t tasks_run = 0;
  while (task_posted_.wait(lock, stop, [&] { return tasks_posted_ > tasks_run; })) {
    lock.unlock();
    std::exception_ptr thrown;
    try {
      (*task_)(member);
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    ++tasks_run;
    if (thrown) {
      failure_ = thrown;
    }
    if (--members_busy_ == 0) {
      task_done_.notify_one();
    }
  }
}

}  // namespace cuperturb::workloads
