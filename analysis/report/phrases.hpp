// The English of every Message.
//
// A phrase is a format string of fmt over the message's arguments. A number is written whole, or as
// {:time}, {:share}, {:bytes}, {:g}, {:.2f}, or {:n NOUN} for "1 run" and "5 runs"; text as it is,
// or as a
// {:kernel}; CPUs as "CPUs 0-3", or as the bare {:list}; several messages with commas between them,
// or with {:;}. {alone} is "without the profiler", or "in BEFORE", and {settle} is the command of
// the experiment that would settle what a trace leaves open.
#pragma once

#include <string>

#include "analysis/model/message.hpp"

namespace cuperturb {

struct Phrase {
  Reason reason;
  const char* text;
  const char* advice = "";  ///< What would settle a check that is inconclusive for this reason.
};

/// Throws std::logic_error for a reason that has none.
const Phrase& phrase_for(Reason reason);

namespace phrases {
using enum Reason;
extern const std::vector<Phrase> of_verdicts, of_warnings, of_upgrades, of_corrections;
}  // namespace phrases

/// `settling_command` is empty in an experiment.
std::string filled(const char* phrase, const Message& message,
                   const std::string& settling_command = "");

std::vector<std::string> texts_of(const std::vector<Message>& messages,
                                  const std::string& settling_command = "");

inline std::string text_of(const Message& message, const std::string& settling_command = "") {
  return filled(phrase_for(message.reason).text, message, settling_command);
}

}  // namespace cuperturb
