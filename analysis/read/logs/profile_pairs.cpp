// The "key=[ value ]" form of a CUDA_PROFILE log. Mail wraps long lines and web pages join them, so
// records are told apart by their keys and not by line breaks.
#include <algorithm>
#include <utility>

#include "analysis/read/logs/pasted_lines.hpp"
#include "analysis/read/logs/profile_log.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

/// The keys that are written before all others.
bool leads_a_record(std::string_view key) {
  return key == "method" || key == "timestamp" || key == "gpustarttimestamp" ||
         key == "gpuendtimestamp";
}

class ProfilePairs {
 public:
  explicit ProfilePairs(ProfileLog& log) : log_(log) {}

  void read(const TextLine& line) {
    std::string text(line.text);
    const bool is_the_value =
        open_pair_.ends_with('[') && text.find_first_of(" []") == std::string::npos;
    const bool continues = !open_pair_.empty() && (is_the_value || text.find(']') < text.find('['));
    if (continues) {
      text.insert(0, std::exchange(open_pair_, "") + " ");
    } else if (text.find("=[") == std::string::npos) {
      const auto begins = [&text](std::string_view key) { return key.starts_with(text); };
      if (!line.is_ended && (begins("method=") || begins("timestamp=") ||
                             begins("gpustarttimestamp=") || begins("gpuendtimestamp="))) {
        log_.cut_line = line.number;
      }
      return;
    }
    if (!std::exchange(open_pair_, "").empty()) {
      log_.leave_out(open_line_);
    }

    static const Regex pair(R"((?<!\w)(\w*)=\[([^[\]]*+)(]|$))");
    for (const Match& match : pair.all_in(text)) {
      if (match[3].empty()) {
        open_pair_ = match[0];
      } else {
        take(line.number, lower_case(match[1]), trimmed(match[2]));
      }
    }
    static const Regex begun_key(R"(]\s*(\w+=?)$)");
    if (const Match key = begun_key.search(text); !line.is_ended && !key.empty()) {
      open_pair_ = key[1];
    }
    open_line_ = line.number;
  }

  /// Returns whether there was a record.
  bool finish() {
    if (!open_pair_.empty()) {
      const std::string key = lower_case(open_pair_.substr(0, open_pair_.find('=')));
      if (fields_.contains("method") && (leads_a_record(key) || open_line_ != first_line_)) {
        end_record();
      }
      saw_a_record_ |=
          fields_.contains("method") && (key == "gputime" || fields_.contains("gputime"));
      fields_.clear();
      log_.cut_line = open_line_;
    }
    end_record();
    return saw_a_record_;
  }

 private:
  void take(std::size_t line, std::string key, std::string_view value) {
    const auto is_past_the_lead = [this] {
      return fields_.contains("method") ||
             std::any_of(fields_.begin(), fields_.end(),
                         [](const auto& field) { return !leads_a_record(field.first); });
    };
    if (fields_.contains(key) || (leads_a_record(key) && is_past_the_lead())) {
      end_record();
    }
    if (fields_.empty()) {
      first_line_ = line;
    }
    fields_.emplace(std::move(key), value);
  }

  void end_record() {
    if (fields_.contains("method") || fields_.contains("gputime") || fields_.contains("cputime")) {
      saw_a_record_ |= fields_.contains("method") && fields_.contains("gputime");
      log_.add(first_line_, fields_);
    }
    fields_.clear();
  }

  ProfileLog& log_;
  ProfileFields fields_;
  std::size_t first_line_ = 0;  ///< Of the record in `fields_`.
  std::string open_pair_;       ///< What the line before left unclosed.
  std::size_t open_line_ = 0;
  bool saw_a_record_ = false;
};

}  // namespace

bool read_profile_pairs(Input& input, ProfileLog& log) {
  ProfilePairs pairs(log);
  for_each_pasted_line(input, [&pairs](const TextLine& line) { pairs.read(line); });
  return pairs.finish();
}

}  // namespace cuperturb
