// cuperturb's side of a run under a launcher. The other side is in agent.cpp.
#pragma once

#include <filesystem>

#include "analysis/model/experiment.hpp"
#include "tool/experiment/ranks/mailbox.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {

class LaunchedRun {
 public:
  /// `folder` is the run's, and exists.
  LaunchedRun(const Experiment& experiment, const Arm& arm, const std::filesystem::path& folder);
  ~LaunchedRun();
  LaunchedRun(const LaunchedRun&) = delete;
  LaunchedRun& operator=(const LaunchedRun&) = delete;

  /// The launcher with the agent as its program, and nothing injected.
  [[nodiscard]] Launch launch() const;
  /// It refers to this object, and sets no timeout.
  [[nodiscard]] RunOptions run_options();

  /// Once the launcher has ended: lets the agents finish, and returns how many ranks there were
  /// meant to be. That is zero if no agent started.
  int collect_ranks(SignalWatch& signals);

 private:
  [[nodiscard]] int rank_count() const;
  [[nodiscard]] bool all_have_posted(const char* subject) const;
  [[nodiscard]] bool agents_are_done();
  void coordinate(WindowPlan& plan);

  const Experiment& experiment_;
  Arm arm_;
  std::filesystem::path folder_;
  Mailbox inbox_;
  Mailbox outbox_;
  bool aborted_ = false;
};

}  // namespace cuperturb
