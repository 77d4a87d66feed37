#include "tool/experiment/ranks/agent.hpp"

#include <fmt/core.h>

#include "analysis/model/names.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "tool/experiment/injection.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/ranks/launchers.hpp"
#include "tool/experiment/ranks/mailbox.hpp"
#include "tool/experiment/run_folder.hpp"
#include "tool/experiment/run_options.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

class Agent {
 public:
  Agent(const std::filesystem::path& run_folder, const Arm& arm)
      : identity_(rank_identity(own_environment())),
        experiment_folder_(run_folder.parent_path().parent_path()),
        whole_(read_experiment(experiment_folder_)),
        own_(experiment_of_rank(whole_, identity_.rank)),
        entry_{arm, 0, run_folder.filename() / rank_folder_name(identity_.rank)},
        folder_(run_folder / rank_folder_name(identity_.rank)),
        inbox_(Mailbox::to_agents(run_folder)),
        outbox_(Mailbox::from_agents(run_folder)) {}

  int run(SignalWatch& signals) {
    if (called_off(true)) {
      return 0;
    }
    join();
    Supervision seen = supervise_program(signals);
    // When a run is called off, a rank can fail for the loss of a peer that heard of it first.
    const auto ending = seen.succeeded() ? std::nullopt : called_off(true);
    seen.ending = ending.value_or(seen.ending);
    store_run_of(own_, entry_.arm, folder_, seen);
    for (const char* subject : {from_agent::started, from_agent::measuring, from_agent::done}) {
      post(subject);
    }
    // A launcher kills the other ranks when one fails, perhaps while their profilers write.
    if (ending || seen.succeeded() || was_ended_by_its_profiler()) {
      return 0;
    }
    constexpr int killed_by = 128;
    return seen.ending == Ending::exited      ? seen.code
           : seen.ending == Ending::signalled ? killed_by + seen.code
                                              : killed_by + SIGTERM;
  }

 private:
  void post(const char* subject) const { outbox_.post(subject, std::to_string(identity_.rank)); }

  void join() const {
    std::error_code error;
    if (!std::filesystem::create_directory(folder_, error)) {
      throw InputError(
          error ? fmt::format("cannot write to {}: {}", folder_.string(), error.message())
                : fmt::format("the launcher starts rank {} more than once", identity_.rank));
    }
    if (identity_.count) {
      outbox_.post(from_agent::size, std::to_string(*identity_.count));
    }
    post(from_agent::joined);
  }

  std::optional<Ending> called_off(bool at_once) {
    inbox_.collect(at_once);
    if (inbox_.is_gone()) {
      return Ending::interrupted;
    }
    const std::vector<std::string> endings = inbox_.values(to_agent::abort);
    return endings.empty() ? std::nullopt : ending_names.find(endings.front());
  }

  Supervision supervise_program(SignalWatch& signals) {
    RunOptions options = run_options_for(own_, entry_.arm, folder_);
    options.called_off = [this] { return called_off(false); };
    if (options.window) {
      follow_cues(*options.window);
    }
    try {
      const Injector injector;
      Launch launch = injector.launch_for(own_, entry_.arm, folder_);
      launch.keeps_input = true;
      return supervise(launch, options, signals);
    } catch (const InputError& problem) {
      // The program or the profiler may be missing on this node alone.
      save_file(folder_ / stderr_file_name, problem.what() + std::string("\n"));
      constexpr int not_found = 127;
      Supervision seen;
      seen.code = not_found;
      return seen;
    }
  }

  /// Ranks depend on each other, so all begin and stop when told, each by its own clock.
  void follow_cues(WindowPlan& plan) {
    using OptionalTime = std::optional<Nanoseconds>;
    plan.must_begin = false;
    plan.overrun = run_options_for(whole_, entry_.arm, folder_).window->overrun;
    plan.begin = [this, start = program_start_watch(own_, entry_.arm, folder_),
                  has_started = false](const ProcessTree& tree) mutable {
      if (!has_started && start(tree)) {
        has_started = true;
        post(from_agent::started);
      }
      inbox_.collect();
      if (inbox_.count(to_agent::measure) == 0) {
        return OptionalTime{};
      }
      const Nanoseconds now = clock_now();
      post(from_agent::measuring);
      return OptionalTime(now);
    };
    plan.end = [this](const ProcessTree& tree, Nanoseconds begin) {
      inbox_.collect(tree.root_exit().has_value());
      if (inbox_.count(to_agent::stop) == 0) {
        return OptionalTime{};
      }
      const auto seconds = own_.hooks.stop_after_seconds;
      return OptionalTime(seconds ? begin + static_cast<Nanoseconds>(*seconds * second)
                                  : clock_now());
    };
  }

  [[nodiscard]] bool was_ended_by_its_profiler() const {
    return entry_.arm.profiler && own_.profilers.at(*entry_.arm.profiler).window.ends_program &&
           measure_stored_run(experiment_folder_, own_, entry_).succeeded();
  }

  RankIdentity identity_;
  std::filesystem::path experiment_folder_;
  Experiment whole_;
  Experiment own_;
  RunEntry entry_;
  std::filesystem::path folder_;
  Mailbox inbox_;
  Mailbox outbox_;
};

}  // namespace

int supervise_rank(const std::filesystem::path& run_folder, const Arm& arm, SignalWatch& signals) {
  if (std::error_code ignored; !std::filesystem::is_directory(run_folder, ignored)) {
    throw InputError(fmt::format("a node cannot see {}; give -o a folder that all nodes share",
                                 run_folder.string()));
  }
  return Agent(run_folder, arm).run(signals);
}

}  // namespace cuperturb
