// What the stored JSON documents share. Only the files in this folder include it.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/names.hpp"
#include "analysis/read/file_content.hpp"
#include "cuperturb/error.hpp"
#include "cuperturb/evidence.hpp"

namespace cuperturb::storage {

using Json = nlohmann::json;

/// Arguments are bytes, JSON strings are Unicode: what is not UTF-8 is stored as an array of bytes.
inline Json store_text(const std::string& text) {
  try {
    Json stored = text;
    static_cast<void>(stored.dump());
    return stored;
  } catch (const Json::type_error&) {
    return std::vector<unsigned char>(text.begin(), text.end());
  }
}

inline std::string load_text(const Json& stored) {
  if (!stored.is_array()) {
    return stored.get<std::string>();
  }
  const auto bytes = stored.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

inline Json store_setting(const Setting& setting) {
  Json stored = Json::object();
  for (const auto& [name, value] : setting) {
    stored[name] = store_text(value);
  }
  return stored;
}

inline Setting load_setting(const Json& stored) {
  Setting setting;
  for (const auto& [name, value] : stored.get_ref<const Json::object_t&>()) {
    setting[name] = load_text(value);
  }
  return setting;
}

template <typename Item, typename Store>
Json store_each(const std::vector<Item>& items, Store store) {
  Json stored = Json::array();
  for (const Item& item : items) {
    stored.push_back(store(item));
  }
  return stored;
}

template <typename Load>
auto load_each(const Json& stored, Load load) {
  std::vector<decltype(load(stored))> items;
  for (const Json& item : stored.get_ref<const Json::array_t&>()) {
    items.push_back(load(item));
  }
  return items;
}

template <typename Value>
Json store_optional(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Value>
std::optional<Value> load_optional(const Json& stored) {
  return stored.is_null() ? std::nullopt : std::optional(stored.get<Value>());
}

template <typename Enum, std::size_t Count>
Enum load_enum(const Json& stored, const EnumNames<Enum, Count>& names) {
  const auto value = names.find(stored.get<std::string>());
  if (!value) {
    std::string known;
    for (const auto& entry : names.entries) {
      known.append(known.empty() ? "" : ", ").append(entry.second);
    }
    throw InputError(stored.dump() + " is not one of " + known);
  }
  return *value;
}

/// The name of a folder beside the document, which must not lead anywhere else.
inline std::string load_folder_name(const Json& stored) {
  auto name = stored.get<std::string>();
  if (name.empty() || name == ".." || name.find('/') != std::string::npos) {
    throw InputError("'" + name + "' is not the name of a folder");
  }
  return name;
}

inline void require_format(const Json& stored, const std::string& what, int known) {
  const int version = stored.at("format_version");
  if (version != known) {
    throw InputError("it has " + what + " format " + std::to_string(version) +
                     ", and this cuperturb reads format " + std::to_string(known));
  }
}

/// Parses `file` and hands it to `load`, so that every complaint names the file.
template <typename Load>
auto load_document(const std::filesystem::path& file, Load load) {
  const std::string text = read_file(file);
  if (text.empty()) {
    throw InputError(file.string() + " is empty");
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(file.string() + " has been saved as UTF-16: save it as UTF-8");
  }
  try {
    return load(Json::parse(text));
  } catch (const Json::exception& problem) {
    const std::string what = problem.what();
    throw InputError(file.string() + " is damaged:" + what.substr(what.find(']') + 1));
  } catch (const InputError& problem) {
    throw InputError(file.string() + ": " + problem.what());
  }
}

}  // namespace cuperturb::storage
