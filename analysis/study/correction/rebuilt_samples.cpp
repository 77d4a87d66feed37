#include "analysis/study/correction/rebuilt_samples.hpp"

#include <algorithm>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/correction/corrected_profile.hpp"
#include "analysis/study/experiment.hpp"

namespace cuperturb {
namespace {

bool has_gpu_work(const Sample& run) {
  return run.gpu.whole.gpu.at_work() > 0 || run.gpu.has_timeline();
}

/// Reads the plain runs only once a profile needs them.
class ProfileCorrector {
 public:
  ProfileCorrector(RunStore& store, std::string part) : store_(store), part_(std::move(part)) {}

  std::optional<CorrectedProfile> correct(const RunEntry& entry) {
    auto profile = std::make_unique<const GivenProfile>(store_, entry, part_);
    if (!profile->exists()) {
      return std::nullopt;
    }
    PlainRuns& plain = plain_ ? *plain_ : plain_.emplace(store_, part_);
    auto meeting = plain.meet(*profile);
    if (!meeting) {
      return std::nullopt;
    }
    return CorrectedProfile(std::move(profile), std::move(*meeting), store_.plan().setting);
  }

 private:
  RunStore& store_;
  std::string part_;
  std::optional<PlainRuns> plain_;
};

Rebuilt measure_rebuilt(const CorrectedProfile& corrected) {
  Rebuilt rebuilt{{.is_trusted = corrected.outcome() == CorrectedProfile::Outcome::trusted,
                   .waits = static_cast<std::int64_t>(corrected.errors().waits),
                   .wait_error = corrected.errors().share(),
                   .error_bound = thresholds.rebuilt_error},
                  {corrected.messages().front()}};
  const ProfileLimits limits = corrected.limits();
  rebuilt.hides_kernels = limits.whole_graphs + limits.partial_graphs > 0;
  rebuilt.lengthens_kernels = limits.lengthens_kernels();
  for (const Message& note : corrected.messages()) {
    if (note.reason == Reason::peers_unknown || note.reason == Reason::graphs_stay_whole ||
        (note.reason == Reason::kernels_shortened && rebuilt.lengthens_kernels)) {
      rebuilt.notes.push_back(note);
    }
  }
  if (rebuilt.summary.is_trusted) {
    rebuilt.summary.profiled = corrected.as_profiled();
    rebuilt.summary.rebuilt = corrected.as_rebuilt();
    rebuilt.ranges = corrected.range_shares();
    const auto timeline = corrected.as_a_run();
    Sample& run = rebuilt.run.emplace();
    run.gpu = gpu_work_of(timeline->trace(), timeline->covered());
    run.is_partial = true;
  }
  return rebuilt;
}

/// `own_part_of` gives the sample of this part or rank within that of a whole run, or null.
void rebuild_each_arm(RunStore& store, const std::string& part, std::vector<Sample>& runs,
                      auto own_part_of) {
  ProfileCorrector corrector(store, part);
  std::vector<Arm> done;
  for (Sample& whole : runs) {
    Sample* own = own_part_of(whole);
    if (own == nullptr || !own->succeeded()) {
      continue;
    }
    const bool has_traced_end = !own->traced_end.empty();
    own = has_traced_end ? &own->traced_end.front() : own;
    const Arm arm = has_traced_end ? own->arm : whole.arm;
    const RunEntry* const entry = entry_of(whole, store.plan());
    if ((arm.role != Role::profiled && arm.role != Role::reference) || !has_gpu_work(*own) ||
        entry == nullptr || std::ranges::count(done, arm) > 0) {
      continue;
    }
    done.push_back(arm);
    try {
      if (const auto corrected = corrector.correct(*entry)) {
        own->rebuilt = std::make_shared<const Rebuilt>(measure_rebuilt(*corrected));
      }
    } catch (const InputError& problem) {
      own->rebuilt =
          std::make_shared<const Rebuilt>(Rebuilt{{.error_bound = thresholds.rebuilt_error},
                                                  {Message{Reason::not_rebuilt, problem.what()}}});
    }
  }
}

}  // namespace

void add_rebuilt(const std::filesystem::path& folder, const Experiment& plan,
                 std::vector<Sample>& runs) {
  const auto nth = [](std::vector<Sample> Sample::*list, std::size_t index) {
    return [=](Sample& run) { return index < (run.*list).size() ? &(run.*list)[index] : nullptr; };
  };
  if (plan.ranks.exist()) {
    for (int rank = 0; rank < plan.ranks.count; ++rank) {
      RunStore store(folder, plan, rank);
      rebuild_each_arm(store, "", runs, nth(&Sample::ranks, rank));
    }
    return;
  }
  RunStore store(folder, plan, std::nullopt);
  for (std::size_t part = 0; part < plan.parts.size(); ++part) {
    rebuild_each_arm(store, plan.parts[part], runs, nth(&Sample::parts, part));
  }
  if (plan.parts.empty()) {
    rebuild_each_arm(store, "", runs, [](Sample& run) { return &run; });
  }
}

const Rebuilt* rebuilt_in(std::span<const Sample> runs, const Arm& arm) {
  const auto run = std::ranges::find_if(
      runs, [&](const Sample& each) { return each.arm == arm && each.rebuilt; });
  return run == runs.end() ? nullptr : run->rebuilt.get();
}

const Sample* best_rebuilt(std::span<const Sample> runs) {
  Runs trusted;
  for (const Sample& run : runs) {
    const Sample& own = run.traced_end.empty() ? run : run.traced_end.front();
    if (own.rebuilt && own.rebuilt->run) {
      trusted.push_back(&own);
    }
  }
  const auto best = std::ranges::min_element(trusted, {}, [](const Sample* run) {
    return std::pair(!run->gpu.has_timeline(), run->arm.profiler);
  });
  return best == trusted.end() ? nullptr : *best;
}

std::unique_ptr<const RebuiltRun> rebuild_again(const std::filesystem::path& folder,
                                                const Experiment& plan, const Sample& sample,
                                                const std::string& part, std::optional<int> rank) {
  RunStore store(folder, plan, rank);
  const RunEntry* const entry = entry_of(sample, plan);
  const auto corrected =
      entry != nullptr ? ProfileCorrector(store, part).correct(*entry) : std::nullopt;
  return corrected && corrected->outcome() == CorrectedProfile::Outcome::trusted
             ? corrected->as_a_run()
             : nullptr;
}

}  // namespace cuperturb
