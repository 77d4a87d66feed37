#include "tool/formats/formats.hpp"
#include "tool/formats/json_values.hpp"

namespace cuperturb {

std::string render_json(const std::vector<Check>& checks) {
  json::Value list = json::Value::array();
  for (const Check& check : checks) {
    list.push_back({{"name", check.name},
                    {"status", name_of(check.state)},
                    {"detail", check.detail},
                    {"fix", json::or_null(check.fix)}});
  }
  return json::serialized({{"checks", list}});
}

std::string render_json(const std::vector<WorkloadListing>& workloads) {
  json::Value list = json::Value::array();
  for (const WorkloadListing& workload : workloads) {
    list.push_back({{"name", workload.name},
                    {"description", workload.description},
                    {"quick", workload.is_quick}});
  }
  return json::serialized({{"workloads", list}});
}

std::string render_json(const Plan& plan) {
  json::Value arms = json::Value::array();
  for (const auto& [name, command] : plan.commands) {
    arms.push_back({{"name", name}, {"command", command}});
  }
  json::Value rounds = json::Value::array();
  for (const Plan::Round& round : plan.rounds) {
    rounds.push_back(
        {{"round", round.number}, {"timed", round.timed}, {"if_cuda", round.explaining}});
  }
  return json::serialized({{"arms", arms},
                           {"warmup", plan.warmup},
                           {"seed", plan.seed},
                           {"looks", plan.looks},
                           {"rounds", rounds},
                           {"job",
                            {{"over_seconds", plan.job.seconds},
                             {"starts", plan.job.starts()},
                             {"timed", plan.job.timed},
                             {"most_rounds", plan.job.most_rounds}}}});
}

}  // namespace cuperturb
