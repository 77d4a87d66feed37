#include "tool/experiment/ranks/launched_run.hpp"

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/model/names.hpp"
#include "analysis/read/stored/documents.hpp"
#include "tool/experiment/ranks/launchers.hpp"
#include "tool/experiment/run_options.hpp"
#include "tool/machine/installation.hpp"
#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/ready_watch.hpp"

namespace cuperturb {
namespace {

// For agents to end their programs and store what they saw.
constexpr Nanoseconds patience_with_agents = 10 * second;

}  // namespace

LaunchedRun::LaunchedRun(const Experiment& experiment, const Arm& arm,
                         const std::filesystem::path& folder)
    : experiment_(experiment),
      arm_(arm),
      folder_(std::filesystem::absolute(folder)),
      inbox_(Mailbox::from_agents(folder_)),
      outbox_(Mailbox::to_agents(folder_)) {
  inbox_.create();
  outbox_.create();
}

LaunchedRun::~LaunchedRun() {
  inbox_.remove();
  outbox_.remove();
}

Launch LaunchedRun::launch() const {
  Launch launch{experiment_.ranks.launcher, own_environment(), folder_};
  append(launch.command, {installation::program(), "agent", folder_, role_names.of(arm_.role),
                          arm_.profiler ? std::to_string(*arm_.profiler) : "none"});
  note_inherited_ranks(launch.environment);
  // Launchers forward few variables to other nodes.
  for (const auto& [name, value] : launch.environment) {
    if (name.starts_with("CUPERTURB_")) {
      launch.command.push_back(std::string(name).append("=").append(value));
    }
  }
  return launch;
}

RunOptions LaunchedRun::run_options() {
  RunOptions options{.ends_leftovers = true,
                     .window = run_options_for(experiment_, {Role::baseline}, folder_).window};
  if (options.window) {
    coordinate(*options.window);
  }
  // Signals reach this node only, and a launcher that gets one may leave the ranks no time.
  options.before_forced_end = [this](ProcessTree& tree, Ending ending) {
    outbox_.post(to_agent::abort, ending_names.of(ending));
    aborted_ = true;
    tree.watch_until(clock_now() + patience_with_agents, [this] { return agents_are_done(); });
  };
  return options;
}

/// The window begins once every agent has noted that on its own clock.
void LaunchedRun::coordinate(WindowPlan& plan) {
  plan.begin = [this, ready = ReadyWatch(experiment_.hooks.ready),
                announced = false](const ProcessTree& tree) mutable -> std::optional<Nanoseconds> {
    inbox_.collect(tree.root_exit().has_value());
    const auto is_ready = [&](const std::string& rank) {
      return ready.finds_match_in(folder_ / rank_folder_name(parse_rank(rank).value_or(0)));
    };
    if (!announced && (experiment_.hooks.ready.empty()
                           ? all_have_posted(from_agent::started)
                           : std::ranges::any_of(inbox_.values(from_agent::joined), is_ready))) {
      outbox_.post(to_agent::measure);
      announced = true;
    }
    const bool begins = announced && (tree.root_exit() || all_have_posted(from_agent::measuring));
    return begins ? std::optional(clock_now()) : std::nullopt;
  };
  plan.ask_to_stop = [this] { outbox_.post(to_agent::stop); };
}

int LaunchedRun::rank_count() const {
  int count = 0;
  for (const std::string& size : inbox_.values(from_agent::size)) {
    count = std::max(count, parse_rank(size).value_or(0));
  }
  for (const std::string& rank : inbox_.values(from_agent::joined)) {
    count = std::max(count, parse_rank(rank).value_or(0) + 1);
  }
  return count;
}

bool LaunchedRun::all_have_posted(const char* subject) const {
  const int count = std::max(rank_count(), experiment_.ranks.count);
  return count > 0 && inbox_.count(subject) >= static_cast<std::size_t>(count);
}

bool LaunchedRun::agents_are_done() {
  inbox_.collect(true);
  return inbox_.count(from_agent::done) >= inbox_.count(from_agent::joined);
}

int LaunchedRun::collect_ranks(SignalWatch& signals) {
  if (!agents_are_done() && !aborted_) {
    outbox_.post(to_agent::abort, ending_names.of(Ending::interrupted));
    const Nanoseconds deadline = clock_now() + patience_with_agents;
    while (!agents_are_done() && clock_now() < deadline) {
      signals.sleep(20 * millisecond);
    }
  }
  // Without the launcher's word on it, a last rank that is missing cannot be told from a change.
  const bool is_stated = inbox_.count(from_agent::size) > 0 || rank_count() == 0;
  return is_stated ? rank_count() : std::max(rank_count(), experiment_.ranks.count);
}

}  // namespace cuperturb
