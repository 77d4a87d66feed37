// Bursts in a trace that has both the calls and the GPU's times. Such a trace often does not say
// what a wait is for, and need not: a burst ends with a wait by whose end all its work has ended.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/work_links.hpp"

namespace cuperturb {

/// Gives each piece of work its Signature.
class WorkSigner {
 public:
  /// `sign_name` is asked once about each kernel of the timeline. Amounts are shapes and sizes.
  WorkSigner(const Timeline& timeline, const std::function<Signature(NameId)>& sign_name,
             bool with_amounts);

  [[nodiscard]] Signature of(const Operation& operation) const;

 private:
  std::vector<std::optional<Signature>> names_;
  bool with_amounts_;
};

enum class FirstUses { marked, unknown };

/// Each burst lives only while it is visited, and a very long one comes in pieces, so the memory
/// needed does not grow with the trace. A burst lasts until its work has ended, waited for or not.
void for_each_burst(const Timeline& timeline, const WorkLinks& links, const WorkSigner& signer,
                    FirstUses first_uses, const std::function<void(const Burst&)>& visit);

/// Whether each of its launches has its work, and none of that seems to start before its call.
[[nodiscard]] bool is_sound(const Burst& burst);

}  // namespace cuperturb
