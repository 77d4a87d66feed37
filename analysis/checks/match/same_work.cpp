// Whether two traces are of the same work, and on the same GPU.
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>

#include "analysis/checks/match/burst_match.hpp"
#include "analysis/model/imported_trace.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

using Shares = std::map<Signature, Total>;

Shares shares_in(const Traced& trace, bool by_name) {
  const Total all = trace.all_kernels();
  Shares shares;
  for (const auto& [signature, kernel] : trace.kernels) {
    shares[by_name ? kernel.name : signature].add(kernel.on_gpu.ns / std::max(all.ns, 1.0),
                                                  kernel.on_gpu.count / all.count);
  }
  return shares;
}

/// From 0 to 1: the launches in the same proportions, and each one's time in the kernels of both.
double similarity_of(const Traced& before, const Traced& after, bool by_name) {
  const Shares others = shares_in(after, by_name);
  double launches = 0;
  double before_time = before.all_kernels().ns > 0 ? 0 : 1;
  double after_time = after.all_kernels().ns > 0 ? 0 : 1;
  for (const auto& [kernel, share] : shares_in(before, by_name)) {
    if (const auto same = others.find(kernel); same != others.end()) {
      launches += std::min(share.count, same->second.count);
      before_time += share.ns;
      after_time += same->second.ns;
    }
  }
  return std::min({launches, before_time, after_time});
}

bool use_streams_alike(const Traced& before, const Traced& after) {
  if (!before.streams || !after.streams) {
    return true;
  }
  const auto [fewer, more] = std::minmax(*before.streams, *after.streams);
  return static_cast<double>(more) <=
         thresholds.stream_count_factor * static_cast<double>(fewer + 1);
}

Message difference_in_totals(const OverlapTest& before, const OverlapTest& after) {
  if (before.streams != after.streams) {
    return {Reason::other_stream_count, before.streams, after.streams};
  }
  if (!lie_close(before.copy_ns, after.copy_ns) ||
      !lie_close(before.in_turn_ns, after.in_turn_ns)) {
    return {Reason::other_totals, before.copy_ns, after.copy_ns, before.kernel_ns, after.kernel_ns};
  }
  return {};
}

std::string gpu_model(const Traced& trace) {
  std::string model = boost::to_lower_copy(trace.gpu);
  for (const char* optional : {"nvidia", "geforce", "tesla", " ", "-"}) {
    boost::erase_all(model, optional);
  }
  return model;
}

}  // namespace

Message difference_in_work(const Traced& before, const Traced& after) {
  if (before.overlap_test || after.overlap_test) {
    return before.overlap_test && after.overlap_test
               ? difference_in_totals(*before.overlap_test, *after.overlap_test)
               : Reason::totals_against_trace;
  }
  const double enough = 1 - thresholds.unmatched_share;
  const bool is_similar = similarity_of(before, after, false) >= enough;
  if (is_similar && use_streams_alike(before, after)) {
    return {};
  }
  const double by_name = similarity_of(before, after, true);
  return by_name == 0                       ? Reason::no_common_kernel
         : by_name >= enough && !is_similar ? Reason::other_shapes
                                            : Reason::other_kernels;
}

bool differ_in_length(const Traced& before, const Traced& after, double threshold) {
  const auto [fewer, more] = std::minmax({before.all_kernels().count, after.all_kernels().count});
  return more > (1 + threshold) * fewer;
}

bool differ_in_gpu(const Traced& before, const Traced& after) {
  const std::string one = gpu_model(before);
  const std::string other = gpu_model(after);
  return !one.empty() && !other.empty() && one != other;
}

}  // namespace cuperturb
