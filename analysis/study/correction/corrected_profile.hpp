// Which unprofiled run a profile meets, and what may be said of the result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/correction/correction.hpp"
#include "analysis/read/corrected/corrected_file.hpp"
#include "analysis/study/correction/given_profile.hpp"

namespace cuperturb {

/// From the first GPU work after warm-up.
struct ProfileFigures {
  std::optional<double> step_ns{};  ///< The median; absent without a loop.
  double span_ns = 0;
  double gpu_busy = 0;
};

class CorrectedProfile {
 public:
  enum class Outcome { trusted, untrusted, other_work };

  /// Throws InputError.
  explicit CorrectedProfile(const CorrectionRequest& request);

  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// The first gives the outcome and its reason.
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }

  // The rest is for a result that is trusted.

  [[nodiscard]] ProfileFigures as_profiled() const;
  [[nodiscard]] ProfileFigures as_rebuilt() const;
  /// `sentences` are the words of the messages.
  void write(std::vector<std::string> sentences, const TextSink& sink) const;

 private:
  void correct_on(const Timeline& plain, const Twins& twins, Nanoseconds settled_at,
                  const std::string& run_name);
  [[nodiscard]] ProfileFigures figures_with(const Retiming& retiming) const;
  [[nodiscard]] Retiming retiming() const;

  Experiment plan_;
  GivenProfile profile_;
  Outcome outcome_ = Outcome::other_work;
  std::vector<Message> messages_;
  std::optional<CorrectedClock> clock_;
  Window judged_;
  std::vector<Window> steps_;  // some of the profile's
  RebuiltMark mark_;
};

}  // namespace cuperturb
