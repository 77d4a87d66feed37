// `overlap-loss` between two outputs of simpleStreams, which have nothing but totals.
#include <algorithm>

#include "analysis/checks/lost_overlap.hpp"
#include "analysis/checks/match/burst_match.hpp"
#include "analysis/model/imported_trace.hpp"

namespace cuperturb {

Verdict judge_overlap_totals(const Traced& one, const Traced& other, double threshold) {
  const OverlapTest& before = one.overlap_test.value();
  const OverlapTest& after = other.overlap_test.value();
  const auto hidden_ns = [](const OverlapTest& test, const OverlapTest& sized) {
    return overlap_share_of(test) * std::min(sized.copy_ns, sized.kernel_ns);
  };
  const double lost_ns = hidden_ns(before, before) - hidden_ns(after, before);
  const double enough = threshold * before.streamed_ns;
  Verdict verdict = ruled_out(Reason::totals_hide_as_much);
  if (!adds_up(before) || !adds_up(after)) {
    verdict = lacking_evidence(Reason::totals_do_not_add_up);
  } else if (differ_in_gpu(one, other)) {
    verdict = lacking_evidence(Reason::other_gpu);
  } else if (hidden_ns(before, before) <= enough) {
    verdict = not_applicable(Reason::totals_hide_little);
  } else if (lost_ns > enough) {
    verdict = found(
        {hidden_ns(after, after) <= enough ? Reason::totals_hide_nothing : Reason::totals_hide_less,
         after.streamed_ns, before.streamed_ns});
    verdict.program_cost = lost_ns / before.streamed_ns;
  }
  verdict.evidence = {
      {"overlap share", "share", overlap_share_of(before), overlap_share_of(after), {}, {}, {}, 1},
      {"with streams",
       "ns",
       before.streamed_ns,
       after.streamed_ns,
       after.streamed_ns / before.streamed_ns,
       {},
       {},
       1}};
  return verdict;
}

}  // namespace cuperturb
