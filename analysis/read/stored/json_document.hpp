// Our own JSON documents. One function describes a type, for both reading and writing:
//
//   static void describe(Document& document, Metric& metric) {
//     document.field("name", metric.name);
//     document.later_field("unit", metric.unit);
//   }
//
// It is found by its first argument, so it belongs in this namespace and not in an unnamed one.
//
// Add a field with later_field(), so that results without it still open.
#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>

#include "analysis/model/names.hpp"
#include "cuperturb/error.hpp"
#include "cuperturb/evidence.hpp"

namespace cuperturb::storage {

using Json = nlohmann::json;

/// A place in a JSON value that is being read or written.
class Document {
 public:
  Document(Json& json, bool is_read) : json_(&json), is_read_(is_read) {}

  [[nodiscard]] Json& json() const { return *json_; }
  [[nodiscard]] bool is_read() const { return is_read_; }
  /// As "/runs/3/role". After an exception, where that was thrown.
  [[nodiscard]] const std::string& path() const { return path_; }

  template <typename Value>
  void field(const std::string& key, Value&& value) {
    enter(is_read_ ? json_->at(key) : (*json_)[key], key, value);
  }

  /// One that earlier versions did not write. If it is absent or null, the value stays as it is.
  template <typename Value>
  void later_field(const std::string& key, Value& value) {
    if (!is_read_ || (json_->contains(key) && !json_->at(key).is_null())) {
      field(key, value);
    }
  }

  template <typename Value>
  void element(std::size_t index, Value&& value) {
    enter(is_read_ ? json_->at(index) : (*json_)[index], std::to_string(index), value);
  }

  /// The last of an array, which is left out while it has its default.
  template <typename Value>
  void later_element(std::size_t index, Value& value) {
    if (is_read_ ? json_->size() > index : value != Value{}) {
      element(index, value);
    }
  }

  template <typename Enum, std::size_t Count>
  void named(Enum& value, const EnumNames<Enum, Count>& names) {
    if (!is_read_) {
      *json_ = names.of(value);
    } else if (const auto found = names.find(json_->get<std::string>())) {
      value = *found;
    } else {
      std::string known;
      for (const auto& entry : names.entries) {
        known.append(known.empty() ? "" : ", ").append(entry.second);
      }
      throw InputError(json_->dump() + " is not one of " + known);
    }
  }

  template <typename Enum, std::size_t Count>
  void named_field(const std::string& key, Enum& value, const EnumNames<Enum, Count>& names) {
    field(key, [&](Document& inner) { inner.named(value, names); });
  }

  /// Refuses a document that is read, unless the condition holds.
  void require(bool holds, const std::string& problem) const;
  void format_version(const std::string& what, int known);
  /// The name of a folder beside the document, which must not lead anywhere else.
  void folder_field(const std::string& key, std::string& name);

 private:
  template <typename Value>
  void enter(Json& inner, const std::string& name, Value& value) {
    Json* const outer = std::exchange(json_, &inner);
    const std::size_t outer_length = path_.size();
    path_.append("/").append(name);
    describe(*this, value);
    path_.resize(outer_length);
    json_ = outer;
  }

  Json* json_;
  bool is_read_;
  std::string path_;
};

/// Arguments are bytes, JSON strings are Unicode: what is not UTF-8 is stored as an array of bytes.
void describe(Document& document, std::string& text);
void describe(Document& document, Nanoseconds& time);
void describe(Document& document, Setting& setting);

template <typename Number>
requires std::is_arithmetic_v<Number>
void describe(Document& document, Number& number) {
  if (document.is_read()) {
    document.json().get_to(number);
  } else {
    document.json() = number;
  }
}

template <typename Value>
void describe(Document& document, std::optional<Value>& value) {
  if (document.is_read() && !document.json().is_null()) {
    value.emplace(Value{});
  }
  if (value) {
    describe(document, *value);
  }
}

/// A vector or a set.
template <std::ranges::range Items>
void describe(Document& document, Items& items) {
  using Item = typename Items::value_type;
  if (!document.is_read()) {
    document.json() = Json::array();
    for (const Item& item : items) {
      document.element(document.json().size(), const_cast<Item&>(item));
    }
    return;
  }
  for (std::size_t index = 0; index < document.json().get_ref<Json::array_t&>().size(); ++index) {
    Item item{};
    document.element(index, item);
    items.insert(items.end(), std::move(item));
  }
}

/// A function stands in for a value whose description needs more than its type.
template <std::invocable<Document&> Describe>
void describe(Document& document, Describe& function) {
  function(document);
}

/// Such a function, for one of the `known` values that reports name too.
template <typename Enum>
auto by_public_name(Enum& value, std::vector<Enum> known) {
  return [&value, known = std::move(known)](Document& document) {
    std::string name(name_of(value));
    describe(document, name);
    const auto found = std::ranges::find(known, name, [](Enum each) { return name_of(each); });
    document.require(found != known.end(), "this cuperturb knows no " + document.json().dump());
    if (document.is_read()) {
      value = *found;
    }
  };
}

template <typename Value>
Json stored(const Value& value) {
  Json json;
  Document document(json, false);
  describe(document, const_cast<Value&>(value));  // Writing changes nothing.
  return json;
}

/// Throws InputError, which names the file and the field.
void read_document(const std::filesystem::path& file, const std::function<void(Document&)>& read);

template <typename Value>
Value read_document(const std::filesystem::path& file) {
  Value value{};
  read_document(file, [&value](Document& document) { describe(document, value); });
  return value;
}

}  // namespace cuperturb::storage
