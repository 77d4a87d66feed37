#include "analysis/measure/correction/submit_listing.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <map>

#include "analysis/model/symbols.hpp"

namespace cuperturb {
namespace {

struct SharedTerms {
  bool names = true;
  bool shapes = true;
  bool waits = true;
};

bool names_its_kernels(const Trace& trace) {
  return !trace.is_witnessed() || std::ranges::none_of(trace.host().calls, [](auto& call) {
    return call.kind == CallKind::kernel_launch && is_made_submit(call) && call.kernel == 0;
  });
}

/// A tracer tells nothing of a call that left no work, and an empty transfer leaves none.
bool is_comparable(const HostCall& call, const Trace& trace) {
  return is_made_submit(call) && call.kind != CallKind::host_function &&
         (trace.is_witnessed() ? is_launch(call) || call.amount != 0
                               : !trace.work_of(call).empty()) &&
         !is_canary_kernel(trace.host().names[call.kernel]);
}

Listing listing_of(const Trace& trace, SharedTerms terms) {
  // Tools demangle template arguments differently.
  PerName<std::size_t> hash_of(trace.host().names, [](std::string_view name) {
    return std::hash<std::string>{}(bare_kernel_name(std::string(name)));
  });
  Listing listing;
  std::map<std::uint64_t, std::size_t> streams;
  std::size_t stream_count = 0;
  std::map<std::uint32_t, bool> has_waited;
  for (const HostCall& call : trace.host().calls) {
    if (terms.waits && is_blocking_wait(call)) {
      has_waited[call.thread] = true;
    } else if (call.kind == CallKind::stream_create && trace.is_witnessed()) {
      streams.erase(call.stream);
    } else if (is_comparable(call, trace)) {
      const auto [stream, is_new] = streams.try_emplace(stream_of(call), stream_count);
      stream_count += is_new ? 1 : 0;
      Listed& submit = listing.emplace_back(
          Listed{&call, 0, stream->second, std::exchange(has_waited[call.thread], false)});
      const bool is_kernel = call.kind == CallKind::kernel_launch;
      boost::hash_combine(submit.work, call.kind);
      boost::hash_combine(submit.work,
                          (is_kernel ? terms.shapes : !is_launch(call)) ? call.amount : 0);
      boost::hash_combine(submit.work, is_kernel && terms.names ? hash_of(call.kernel) : 0);
    }
  }
  return listing;
}

}  // namespace

std::pair<Listing, Listing> list_submits(const Trace& profile, const Timeline& plain) {
  const Trace unprofiled(plain);
  // Kineto does not record the waits that a library makes through the driver.
  const SharedTerms terms{.names = names_its_kernels(profile) && names_its_kernels(unprofiled),
                          .shapes = profile.is_witnessed() || profile.gpu()->can_tell.launch_shapes,
                          .waits = std::ranges::any_of(profile.host().calls, is_blocking_wait)};
  return {listing_of(profile, terms), listing_of(unprofiled, terms)};
}

}  // namespace cuperturb
