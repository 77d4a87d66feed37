#include "analysis/read/profiles/kineto_json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "analysis/read/profiles/decimal.hpp"

namespace cuperturb {
namespace {

namespace ondemand = simdjson::ondemand;
using namespace std::string_view_literals;

static_assert(json_padding >= simdjson::SIMDJSON_PADDING);

constexpr int places_to_nanoseconds = 3;

// The capitalized ones are from 2021.
constexpr auto kineto_categories = std::to_array<std::pair<std::string_view, KinetoCategory>>({
    {"cpu_op", KinetoCategory::framework},
    {"cuda_runtime", KinetoCategory::call},
    {"kernel", KinetoCategory::kernel},
    {"python_function", KinetoCategory::framework},
    {"cuda_driver", KinetoCategory::call},
    {"gpu_memcpy", KinetoCategory::copy},
    {"gpu_memset", KinetoCategory::memset},
    {"cuda_sync", KinetoCategory::wait},
    {"user_annotation", KinetoCategory::annotation},
    {"overhead", KinetoCategory::overhead},
    {"Operator", KinetoCategory::framework},
    {"Runtime", KinetoCategory::call},
    {"Kernel", KinetoCategory::kernel},
    {"Memcpy", KinetoCategory::copy},
    {"Memset", KinetoCategory::memset},
});

/// Whether a string, given from after its opening quote, is `word`. The padding allows the look.
[[gnu::always_inline]] inline bool spells(const char* raw, std::string_view word) {
  return raw[word.size()] == '"' && std::memcmp(raw, word.data(), word.size()) == 0;
}

/// A value as it is written, without its quotes.
std::string_view token_of(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) {
    token = token.substr(1, token.rfind('"') - 1);
  }
  return token;
}

std::string_view text_of(ondemand::value& value) {
  if (!value.raw_json_token().starts_with('"')) {
    return {};
  }
  const std::string_view token = token_of(value);
  std::string_view unescaped;
  // Some versions leave backslashes as they are.
  const bool has_escapes = token.find('\\') != std::string_view::npos &&
                           value.get_string().get(unescaped) == simdjson::SUCCESS;
  return has_escapes ? unescaped : token;
}

std::uint64_t amount_of(ondemand::value& value) {
  return std::max<std::int64_t>(scaled_decimal(token_of(value), 0).value_or(0), 0);
}

/// In 2021 a thread is "24572" and a stream "stream 7".
std::optional<std::uint32_t> id_of(ondemand::value& value) {
  std::string_view token = token_of(value);
  if (constexpr auto prefix = "stream "sv; token.starts_with(prefix)) {
    token.remove_prefix(prefix.size());
  }
  const auto number = scaled_decimal(token, 0);
  return number && *number != -1 ? std::optional(static_cast<std::uint32_t>(*number))
                                 : std::nullopt;
}

/// Calls `visit(key, value)` until that returns false. Returns whether the object is JSON so far.
template <typename Value, typename Visit>
bool for_each_field(Value& holder, Visit visit) {
  ondemand::object object;
  if (const auto error = holder.get_object().get(object)) {
    return error == simdjson::INCORRECT_TYPE;
  }
  for (auto each : object) {
    ondemand::field field;
    if (std::move(each).get(field) != simdjson::SUCCESS) {
      return false;
    }
    if (!visit(field.key().raw(), field.value())) {
      break;
    }
  }
  return true;
}

/// Returns whether the array is JSON.
template <typename Visit>
bool for_each_element(ondemand::value& holder, Visit visit) {
  ondemand::array array;
  if (const auto error = holder.get_array().get(array)) {
    return error == simdjson::INCORRECT_TYPE;
  }
  for (auto each : array) {
    ondemand::value element;
    if (each.get(element) != simdjson::SUCCESS || !visit(element)) {
      return false;
    }
  }
  return true;
}

bool read_product(ondemand::value& dimensions, std::uint64_t& product) {
  std::optional<std::uint64_t> so_far;
  const bool is_json = for_each_element(dimensions, [&so_far](ondemand::value& dimension) {
    so_far = so_far.value_or(1) * amount_of(dimension);
    return true;
  });
  product = so_far.value_or(0);
  return is_json;
}

bool read_arguments(ondemand::value& arguments, KinetoEvent& event) {
  bool is_json = true;
  const auto read = [&](const char* key, ondemand::value& value) {
    if (spells(key, "correlation")) {
      event.correlation = id_of(value).value_or(0);
    } else if (spells(key, "cbid")) {
      event.callback_id = id_of(value).value_or(0);
    } else if (spells(key, "device")) {
      event.device = id_of(value);
    } else if (spells(key, "stream")) {
      event.stream = id_of(value);
    } else if (spells(key, "bytes")) {
      event.bytes = amount_of(value);
    } else if (spells(key, "registers per thread")) {
      event.registers_per_thread = amount_of(value);
    } else if (spells(key, "shared memory")) {
      event.shared_bytes = amount_of(value);
    } else if (spells(key, "grid")) {
      is_json = read_product(value, event.blocks);
    } else if (spells(key, "block")) {
      is_json = read_product(value, event.threads_per_block);
    } else if (spells(key, "wait_on_cuda_event_id")) {
      event.awaited_event = id_of(value);
    } else if (spells(key, "wait_on_stream")) {
      event.awaited_stream = id_of(value).value_or(0);
    } else if (spells(key, "wait_on_cuda_event_record_corr_id")) {
      event.awaited_correlation = id_of(value).value_or(0);
    }
    return is_json;
  };
  return for_each_field(arguments, read) && is_json;
}

KinetoCategory category_named(std::string_view name) {
  for (const auto& [known, category] : kineto_categories) {
    if (name == known) {
      return category;
    }
  }
  return KinetoCategory::other;
}

/// Stops as soon as the event turns out to be of no use, as most are.
std::optional<KinetoEvent> read_event(ondemand::document& document) {
  KinetoEvent event;
  bool is_json = true;
  bool is_span = false;
  const auto read = [&](const char* key, ondemand::value& value) {
    if (spells(key, "ph")) {
      is_span = token_of(value) == "X";
      return is_span;
    }
    if (spells(key, "cat")) {
      event.category = category_named(token_of(value));
      return event.category != KinetoCategory::other && event.category != KinetoCategory::framework;
    }
    if (spells(key, "name")) {
      event.name = text_of(value);
    } else if (spells(key, "pid")) {
      event.pid = id_of(value).value_or(0);
    } else if (spells(key, "tid")) {
      event.tid = id_of(value);
    } else if (spells(key, "ts")) {
      event.begin = scaled_decimal(token_of(value), places_to_nanoseconds);
    } else if (spells(key, "dur")) {
      event.duration = scaled_decimal(token_of(value), places_to_nanoseconds);
    } else if (spells(key, "args")) {
      is_json = read_arguments(value, event);
    }
    return is_json;
  };
  if (!for_each_field(document, read) || !is_json) {
    return std::nullopt;
  }
  if (!is_span && event.category != KinetoCategory::framework) {
    event.category = KinetoCategory::other;
  }
  return event;
}

bool read_device(ondemand::value& properties, std::vector<Device>& devices) {
  Device& device = devices.emplace_back();
  return for_each_field(properties, [&device](const char* key, ondemand::value& value) {
    constexpr std::uint32_t threads_per_warp = 32;
    const std::uint32_t number = id_of(value).value_or(0);
    if (spells(key, "id")) {
      device.id = number;
    } else if (spells(key, "name")) {
      device.name = text_of(value);
    } else if (spells(key, "numSms") || spells(key, "multiProcessorCount")) {
      device.multiprocessors = number;
    } else if (spells(key, "maxThreadsPerMultiprocessor") ||
               spells(key, "maxThreadsPerMultiProcessor")) {
      device.warps_per_multiprocessor = number / threads_per_warp;
    } else if (spells(key, "regsPerMultiprocessor")) {
      device.registers_per_multiprocessor = number;
    } else if (spells(key, "sharedMemPerMultiprocessor")) {
      device.shared_bytes_per_multiprocessor = number;
    }
    return true;
  });
}

bool read_header_field(const char* key, ondemand::value& value, KinetoHeader& header) {
  if (spells(key, "deviceProperties") || spells(key, "computeProperties")) {
    return for_each_element(
        value, [&header](ondemand::value& device) { return read_device(device, header.devices); });
  }
  if (spells(key, "distributedInfo")) {
    return for_each_field(value, [&header](const char* inner_key, ondemand::value& inner) {
      if (spells(inner_key, "rank")) {
        header.rank = id_of(inner);
      }
      return true;
    });
  }
  if (spells(key, "baseTimeNanoseconds")) {
    header.base_time = static_cast<Nanoseconds>(amount_of(value));
  }
  return true;
}

}  // namespace

struct KinetoParser::State {
  /// Names from Python source can hold control characters, and text that is not UTF-8.
  bool open(std::span<char> text) {
    const auto opens = [&] {
      return parser.iterate(text.data(), text.size(), text.size() + json_padding).get(document) ==
             simdjson::SUCCESS;
    };
    if (opens()) {
      return true;
    }
    std::replace_if(
        text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    if (!simdjson::validate_utf8(text.data(), text.size())) {
      std::replace_if(
          text.begin(), text.end(), [](unsigned char byte) { return byte > '~'; }, '?');
    }
    return opens();
  }

  ondemand::parser parser;
  ondemand::document document;
};

KinetoParser::KinetoParser() : state_(std::make_unique<State>()) {}
KinetoParser::~KinetoParser() = default;

std::optional<KinetoEvent> KinetoParser::event(EventBatch& batch, EventBatch::Extent extent) {
  const std::span text(&batch.buffer[extent.begin], extent.end - extent.begin);
  return state_->open(text) ? read_event(state_->document) : std::nullopt;
}

KinetoHeader KinetoParser::header(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + json_padding);
  KinetoHeader header;
  if (state_->open({text.data(), size})) {
    for_each_field(state_->document, [&header](const char* key, ondemand::value& value) {
      return read_header_field(key, value, header);
    });
  }
  return header;
}

}  // namespace cuperturb
