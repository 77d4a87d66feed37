// A profile on the clock of an unprofiled run, and what may be said of the result.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/correction/rebuilt_run.hpp"
#include "analysis/read/corrected/corrected_file.hpp"
#include "analysis/study/correction/given_profile.hpp"
#include "analysis/study/correction/plain_runs.hpp"
#include "cuperturb/rebuilt.hpp"

namespace cuperturb {

class CorrectedProfile {
 public:
  enum class Outcome { trusted, untrusted, other_work };

  /// Throws InputError.
  explicit CorrectedProfile(const CorrectionRequest& request);
  /// The meeting is this profile's.
  CorrectedProfile(std::unique_ptr<const GivenProfile> profile, Meeting meeting,
                   const Setting& setting);

  [[nodiscard]] Outcome outcome() const { return outcome_; }
  /// The first gives the outcome and its reason.
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }
  [[nodiscard]] WaitErrors errors() const {
    return correction_ ? correction_->errors : WaitErrors{};
  }
  [[nodiscard]] ProfileLimits limits() const {
    return correction_ ? correction_->limits : ProfileLimits{};
  }

  // The rest is for a result that is trusted.

  [[nodiscard]] ProfileFigures as_profiled() const;
  [[nodiscard]] ProfileFigures as_rebuilt() const;
  [[nodiscard]] std::unique_ptr<const RebuiltRun> as_a_run() const;
  /// Of its ranges, and of the operators in a Kineto file. Throws InputError.
  [[nodiscard]] std::vector<RangeShare> range_shares() const;
  /// `sentences` are the words of the messages.
  void write(std::vector<std::string> sentences, const TextSink& sink) const;

 private:
  void correct(const Setting& setting);
  [[nodiscard]] Window span_with(const Retiming& retiming) const;
  [[nodiscard]] ProfileFigures figures_with(const Retiming& retiming) const;
  [[nodiscard]] Retiming retiming() const;

  std::unique_ptr<const GivenProfile> profile_;
  Meeting meeting_;
  Outcome outcome_ = Outcome::other_work;
  std::vector<Message> messages_;
  std::optional<Correction> correction_;
  std::vector<Window> steps_;  // some of the profile's
};

}  // namespace cuperturb
