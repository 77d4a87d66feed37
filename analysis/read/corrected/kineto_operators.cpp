#include <optional>

#include "analysis/read/corrected/corrected_file.hpp"
#include "analysis/read/profiles/decimal.hpp"
#include "analysis/read/profiles/kineto_time.hpp"
#include "analysis/read/profiles/lenient_json.hpp"

namespace cuperturb {
namespace {

struct OperatorEvent {
  bool is_operator = false;
  std::string_view name, tid, ts, dur;

  /// False once all is known.
  bool read(const char* key, JsonValue& value) {
    if (spells(key, "cat")) {
      const std::string_view category = token_of(value);
      is_operator = category == "cpu_op" || category == "Operator";
      return is_operator;
    }
    if (spells(key, "name")) {
      name = text_of(value);
    } else if (spells(key, "tid")) {
      tid = token_of(value);
    } else if (spells(key, "ts")) {
      ts = token_of(value);
    } else if (spells(key, "dur")) {
      dur = token_of(value);
    }
    return !is_operator || name.empty() || tid.empty() || ts.empty() || dur.empty();
  }
};

}  // namespace

std::vector<NamedSpan> read_operators(const Source& source, NameTable& names) {
  const Nanoseconds base_time = base_time_of(source);
  Input input(source);
  JsonSplitter splitter(input);
  LenientParser parser;
  std::vector<NamedSpan> operators;
  for (EventBatch batch; splitter.next(batch);) {
    for (const std::span<char> text : batch.events) {
      OperatorEvent event;
      parser.read_fields(text, [&event](auto key, auto& value) { return event.read(key, value); });
      const Nanoseconds begin = scaled_decimal(event.ts, places_to_nanoseconds).value_or(0);
      const Nanoseconds length = scaled_decimal(event.dur, places_to_nanoseconds).value_or(0);
      if (event.is_operator && begin > 0 && begin < latest_kineto_time && length > 0 &&
          length < latest_kineto_time / 8 && base_time >= 0 && base_time < latest_kineto_time) {
        operators.push_back({base_time + begin, base_time + begin + length,
                             static_cast<std::uint32_t>(scaled_decimal(event.tid, 0).value_or(0)),
                             names.intern(event.name)});
      }
    }
  }
  return operators;
}

}  // namespace cuperturb
