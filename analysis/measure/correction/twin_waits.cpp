#include <map>
#include <set>
#include <unordered_map>

#include "analysis/measure/correction/submit_listing.hpp"
#include "analysis/measure/correction/twins.hpp"

namespace cuperturb {
namespace {

using PlainCalls = std::unordered_map<const HostCall*, const HostCall*>;

/// Visits each blocking wait with the latest plain submit that comes before it, on its own thread
/// or on any.
void for_each_wait(const Timeline& timeline, const PlainCalls& plain_submits, bool by_thread,
                   auto visit) {
  std::map<std::uint32_t, const HostCall*> latest;
  for (const HostCall& call : timeline.calls) {
    const HostCall*& submit = latest[by_thread ? call.thread : 0];
    if (const auto plain = plain_submits.find(&call); plain != plain_submits.end()) {
      submit = submit == nullptr ? plain->second : std::max(submit, plain->second);
    } else if (submit != nullptr && is_blocking_wait(call)) {
      visit(call, std::pair(submit, call.kind));
    }
  }
}

}  // namespace

std::vector<Twin> twin_waits(const Timeline& profiled, const Timeline& plain,
                             const std::vector<Twin>& submits) {
  PlainCalls plain_submits;
  for (const Twin& twin : submits) {
    plain_submits[twin.profiled] = plain_submits[twin.plain] = twin.plain;
  }
  std::vector<Twin> waits;
  std::set<const HostCall*> paired;
  // The second pass is for threads that wait for the work of others.
  for (const bool by_thread : {true, false}) {
    std::multimap<std::pair<const HostCall*, CallKind>, const HostCall*> open;
    for_each_wait(plain, plain_submits, by_thread, [&](const HostCall& wait, auto place) {
      if (!paired.contains(&wait)) {
        open.emplace(place, &wait);
      }
    });
    for_each_wait(profiled, plain_submits, by_thread, [&](const HostCall& wait, auto place) {
      const auto first = open.lower_bound(place);
      if (first != open.end() && first->first == place && !paired.contains(&wait)) {
        waits.push_back({&wait, first->second});
        paired.insert({&wait, first->second});
        open.erase(first);
      }
    });
  }
  return waits;
}

}  // namespace cuperturb
