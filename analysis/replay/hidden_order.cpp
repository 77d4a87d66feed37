#include "analysis/replay/hidden_order.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace cuperturb {

DriverSettings driver_settings_in(const Setting& setting) {
  constexpr std::size_t most_queues = 32;
  DriverSettings driver;
  if (const auto given = setting.find("env.CUDA_DEVICE_MAX_CONNECTIONS"); given != setting.end()) {
    const std::string& text = given->second;
    std::from_chars(text.data(), text.data() + text.size(), driver.work_queues);
    driver.work_queues = std::clamp<std::size_t>(driver.work_queues, 1, most_queues);
  }
  const auto loading = setting.find("env.CUDA_MODULE_LOADING");
  driver.loads_lazily = loading == setting.end() || loading->second != "EAGER";
  return driver;
}

bool HiddenOrder::loads(const HostCall& launch) {
  return settings_.loads_lazily &&
         contexts_[launch.context].launched.emplace(launch.kernel, launch.subject).second;
}

void HiddenOrder::place_load(const HostCall& launch, std::size_t task) {
  contexts_[launch.context].load = task;
}

void HiddenOrder::add_ahead(const HostCall& launch, const Operation& work, Simulator& gpu,
                            std::vector<std::size_t>& ahead) {
  Context& context = contexts_[launch.context];
  std::vector<Queue>& queues = context.queues;
  // How the driver deals its queues out is not documented. Taking the one that has been unused for
  // longest makes streams share only where more are busy than there are queues.
  auto queue = std::ranges::find(queues, stream_of(launch), &Queue::stream);
  if (queue == queues.end() && queues.size() < settings_.work_queues) {
    queue = queues.insert(queue, Queue{stream_of(launch)});
  } else if (queue == queues.end()) {
    queue = queues.begin();
    if (work.start >= queue->profiled_start) {
      ahead.push_back(gpu.add({}, queue->ahead));
    }
    *queue = {stream_of(launch)};
  }
  if (context.load && std::exchange(queue->load, context.load) != context.load) {
    ahead.push_back(*context.load);
  }
  queue->profiled_start = work.start;
  queue->ahead = ahead;
  std::rotate(queue, queue + 1, queues.end());
}

}  // namespace cuperturb
