// For a document that is written by one function and read by another.
#pragma once

#include <vector>

#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/json_document.hpp"

namespace cuperturb::storage {

template <typename Value>
Value loaded(Json json) {
  Value value{};
  Document document(json, true);
  describe(document, value);
  return value;
}

inline constexpr auto store_text = stored<std::string>;
inline constexpr auto load_text = loaded<std::string>;
inline constexpr auto store_setting = stored<Setting>;
inline constexpr auto load_setting = loaded<Setting>;
template <typename Value>
inline constexpr auto load_optional = loaded<std::optional<Value>>;

Json store_each(const auto& items, auto store) {
  Json json = Json::array();
  for (const auto& item : items) {
    json.push_back(store(item));
  }
  return json;
}

auto load_each(const Json& json, auto load) {
  std::vector<decltype(load(json))> items;
  for (const Json& item : json.get_ref<const Json::array_t&>()) {
    items.push_back(load(item));
  }
  return items;
}

template <typename Enum, std::size_t Count>
Enum load_enum(Json json, const EnumNames<Enum, Count>& names) {
  Enum value{};
  Document(json, true).named(value, names);
  return value;
}

inline void require_format(Json json, const std::string& what, int known) {
  Document(json, true).format_version(what, known);
}

auto load_document(const std::filesystem::path& file, auto load) {
  decltype(load(Json())) value{};
  read_document(file, [&](Document& document) { value = load(document.json()); });
  return value;
}

}  // namespace cuperturb::storage
