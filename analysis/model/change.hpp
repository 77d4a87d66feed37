// What differs across an upgrade, before it is put into words.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/model/message.hpp"
#include "analysis/model/small_result.hpp"
#include "analysis/model/symbols.hpp"

namespace cuperturb {

/// Names one series of a result.
struct FigureKey {
  std::string workload;
  std::string profiler;  ///< Empty for the program itself.
  Measure measure = Measure::program_time;
  std::string name;

  std::strong_ordering operator<=>(const FigureKey&) const = default;
  /// "program time", "cuLaunchKernel"
  [[nodiscard]] std::string subject() const {
    return name.empty() ? traits_of(measure).label : name;
  }
};

/// What a change means to a gate. The first two trip it.
enum class Gravity { failing, open, accepted, improved, listed, noise, none };

/// The report fills in the kind, summary, advice, allowance_source and follows of the Change.
struct JudgedChange : Change {
  JudgedChange() = default;
  JudgedChange(FindingKind of_kind, Status with_status, std::string about, Message reason)
      : finding(of_kind), sentences{std::move(reason)} {
    subject = std::move(about);
    status = with_status;
    direction = status == Status::found ? Direction::appeared : Direction::same;
  }

  FindingKind finding = FindingKind::regression;
  std::vector<Message> sentences;
  Message remedy;
  Message allowance_origin;
  std::optional<FigureKey> figure;  ///< What it rests on, if it rests on a figure.
  double harm = 0;                  ///< Of that figure, as a logarithm.
  double excess = 0;                ///< The part of it beyond the limit.
  std::optional<CauseKind> root;    ///< The cause that it follows from, or that it is.
  bool is_root = false;
  bool is_repeat = false;  ///< The same call is told for another workload.
  Hosts nodes;             ///< Those of a fleet that show it.

  [[nodiscard]] bool measures(Measure measure) const {
    return figure && figure->measure == measure;
  }
  [[nodiscard]] bool is_call() const {
    return measures(Measure::call) || measures(Measure::setup_call);
  }
  /// A call or a kernel names a change better than the totals that it is part of.
  [[nodiscard]] bool names_its_place() const {
    return is_call() || measures(Measure::kernel) || measures(Measure::curve_point);
  }
  [[nodiscard]] bool follows_another() const { return (root && !is_root) || is_repeat; }
  [[nodiscard]] bool trips_a_gate() const { return gravity() <= Gravity::open; }
  [[nodiscard]] Gravity gravity() const {
    return accepted       ? Gravity::accepted
           : is_harmful() ? Gravity::failing
           : is_harmless || (status == Status::inconclusive && direction == Direction::better)
               ? Gravity::listed
           : status == Status::found        ? Gravity::improved
           : status != Status::inconclusive ? Gravity::none
           : is_noise                       ? Gravity::noise
                                            : Gravity::open;
  }
};

}  // namespace cuperturb
