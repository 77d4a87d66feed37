#include "analysis/read/logs/profile_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <utility>

#include "analysis/read/logs/text.hpp"
#include "analysis/read/profiles/records.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

/// A day. A longer time is damage.
constexpr double longest_microseconds = 86'400e6;
constexpr Nanoseconds longest_total = second * 86'400 * 3653;

template <typename Whole>
std::optional<Whole> whole_number(std::string_view text, int base = 10) {
  Whole value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);
  // A spreadsheet may write "3.0".
  const std::string_view rest(stop, end);
  const bool is_whole = rest.empty() || (base == 10 && (rest == ".0" || rest == ",0"));
  return error == std::errc{} && is_whole ? std::optional(value) : std::nullopt;
}

void note_decimal_mark(ProfileLog& log, std::size_t line, std::string_view text, char mark) {
  if (mark != '\0') {
    log.decimal_marks.try_emplace(mark, line);
  }
  if (log.decimal_marks.size() > 1) {
    log.refuse(line, fmt::format("the number '{:.40}' is ambiguous, since line {} has a decimal "
                                 "point and line {} a decimal comma. Write all numbers one way, "
                                 "without thousands separators",
                                 text, log.decimal_marks['.'], log.decimal_marks[',']));
  }
}

std::optional<Nanoseconds> logged_time(ProfileLog& log, std::size_t line, std::string_view text) {
  const auto number = written_number(text);
  if (!number) {
    static const Regex only_grouped(R"(^(?=[0-9.,]+$).*?([.,]).*\1)");
    if (only_grouped.is_in(text)) {
      log.refuse(line, fmt::format("the time '{:.40}' has no decimal mark that can be trusted; a "
                                   "spreadsheet seems to have taken it for a thousands separator. "
                                   "Use the log as the profiler wrote it",
                                   text));
    }
    return std::nullopt;
  }
  note_decimal_mark(log, line, text, number->decimal_mark);
  if (number->value > longest_microseconds) {
    return std::nullopt;
  }
  return std::llround(number->value * microsecond);
}

std::optional<std::uint64_t> logged_timestamp(std::string_view text) {
  return whole_number<std::uint64_t>(text.substr(text.starts_with("0x") ? 2 : 0), 16);
}

/// The product of "key=[ x, y, z ]", or of the columns keyX, keyY and keyZ. Zero if unknown.
std::uint64_t logged_extent(const ProfileFields& fields, const std::string& key) {
  std::string list(field_of(fields, key));
  for (const char* const suffix : {"3d", "x", "y", "z"}) {
    list.append(",").append(field_of(fields, key + suffix));
  }
  constexpr double most = 1e14;
  std::optional<double> product;
  static const Regex listed("[^,]+");
  for (const Match& part : listed.all_in(list)) {
    if (const auto factor = whole_number<std::uint32_t>(trimmed(part[0]))) {
      product = std::min(most, product.value_or(1) * *factor);
    }
  }
  return static_cast<std::uint64_t>(product.value_or(0));
}

void describe_kernel(Operation& kernel, const ProfileFields& fields) {
  const std::uint64_t blocks = logged_extent(fields, "gridsize");
  const std::uint64_t threads =
      std::max(logged_extent(fields, "threadblocksize"), logged_extent(fields, "blocksize"));
  kernel.amount = blocks != 0 && threads != 0 ? format::launch_shape(blocks, threads) : 0;
  kernel.registers_per_thread =
      whole_number<std::uint16_t>(field_of(fields, "regperthread")).value_or(0);
  std::uint32_t shared_bytes = 0;
  for (const char* const key : {"dynsmemperblock", "stasmemperblock"}) {
    shared_bytes += whole_number<std::uint16_t>(field_of(fields, key)).value_or(0);
  }
  kernel.shared_memory_kib = kib_rounded_up(shared_bytes);
}

void add_counters(ProfileLog& log, std::size_t line, const ProfileFields& fields,
                  double kernel_time) {
  if (const auto share = written_number(field_of(fields, "occupancy"));
      share && share->value <= 1) {
    note_decimal_mark(log, line, field_of(fields, "occupancy"), share->decimal_mark);
    log.time_with_occupancy += kernel_time;
    log.occupied_time += share->value * kernel_time;
  }
  for (const char* const counter : {"gld_coherent", "gld_incoherent", "gst_coherent",
                                    "gst_incoherent", "branch", "divergent_branch"}) {
    std::string digits(field_of(fields, counter));
    // A count has no fraction, so a mark before three digits can only group them.
    if (digits.size() > 4 && !is_digit(digits[digits.size() - 4]) && digits.front() != '0') {
      std::erase_if(digits, [](char character) { return !is_digit(character); });
    }
    if (const auto count = written_number(digits); count && count->value < 1e20) {
      log.counter_totals[counter] += count->value;
    }
  }
}

/// The keys that are written before all others.
bool leads_a_record(std::string_view key) {
  return key == "method" || key == "timestamp" || key == "gpustarttimestamp" ||
         key == "gpuendtimestamp";
}

/// The "key=[ value ]" form. Mail wraps long lines and web pages join them, so records are told
/// apart by their keys and not by line breaks.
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
             !std::ranges::all_of(std::views::keys(fields_), leads_a_record);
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

std::string_view field_of(const ProfileFields& fields, std::string_view key) {
  const auto found = fields.find(key);
  return found == fields.end() ? std::string_view() : found->second;
}

OperationKind kind_of_method(std::string_view method) {
  // The rest of the name tells the profiler's own from a kernel called memcpy_rows or memset_all.
  static const Regex own(R"(^mem(cpy|copy|set)($|\d|.to)|^memcpyPeer)");
  const Match name = method.starts_with("mem") ? own.search(method) : Match();
  if (name.empty()) {
    return OperationKind::kernel;
  }
  return name[1] == "set" ? OperationKind::memset : OperationKind::copy;
}

void ProfileLog::add(std::size_t line, const ProfileFields& fields) {
  const std::string_view method = field_of(fields, "method");
  const auto gpu_time = logged_time(*this, line, field_of(fields, "gputime"));
  ProfileRecord record{.call_time = logged_time(*this, line, field_of(fields, "cputime")),
                       .gpu_start = logged_timestamp(field_of(fields, "gpustarttimestamp")),
                       .line = line};
  if (method.empty() || !gpu_time || (fields.contains("cputime") && !record.call_time)) {
    leave_out(line);
    return;
  }
  has_timestamps |= fields.contains("gpustarttimestamp") || fields.contains("gpuendtimestamp");
  const auto gpu_end = logged_timestamp(field_of(fields, "gpuendtimestamp"));
  if (!record.gpu_start && gpu_end) {
    record.gpu_start = *gpu_end - *gpu_time;
  }

  Operation& operation = record.operation;
  operation.end = *gpu_time;
  operation.kind = kind_of_method(method);
  const auto stream = whole_number<std::uint32_t>(field_of(fields, "streamid"));
  operation.stream = stream.value_or(0);
  record.has_stream = stream.has_value();
  if (operation.kind == OperationKind::kernel) {
    operation.name = names.intern(method);
    operation.communicates = is_communication(method);
    describe_kernel(operation, fields);
    add_counters(*this, line, fields, static_cast<double>(*gpu_time));
  } else if (operation.kind == OperationKind::copy) {
    operation.amount = whole_number<std::uint64_t>(field_of(fields, "memtransfersize")).value_or(0);
    // What the numbers of `memtransferdir` mean is not documented for every release.
    operation.direction = direction_in_name(method);
    record.is_synchronous = !lower_case(method).ends_with("async");
  }
  total_time += std::max(*gpu_time, record.call_time.value_or(0));
  if (total_time > longest_total) {
    refuse(line, "the times add up to more than ten years");
  }
  records.push_back(record);
}

void ProfileLog::refuse(std::size_t line, const std::string& reason) const {
  throw InputError(fmt::format("{}, line {}: {}", origin, line, reason));
}

bool read_profile_pairs(Input& input, ProfileLog& log) {
  ProfilePairs pairs(log);
  for_each_pasted_line(input, [&pairs](const TextLine& line) { pairs.read(line); });
  return pairs.finish();
}

}  // namespace cuperturb
