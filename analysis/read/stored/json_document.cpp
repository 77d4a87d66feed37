#include "analysis/read/stored/json_document.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <vector>

#include "analysis/read/file_content.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/native/native_trace.hpp"

namespace cuperturb::storage {

void Document::require(bool holds, const std::string& problem) const {
  if (is_read_ && !holds) {
    throw InputError(problem);
  }
}

void Document::format_version(const std::string& what, int known) {
  int version = known;
  field("format_version", version);
  require(version == known, fmt::format("it has {} format {}, and this cuperturb reads format {}",
                                        what, version, known));
}

void Document::folder_field(const std::string& key, std::string& name) {
  field(key, name);
  require(!name.empty() && name != ".." && name.find('/') == std::string::npos,
          "'" + name + "' is not the name of a folder");
}

void describe(Document& document, std::string& text) {
  using Bytes = std::vector<unsigned char>;
  Json& json = document.json();
  if (!document.is_read()) {
    json = simdjson::validate_utf8(text) ? Json(text) : Json(Bytes(text.begin(), text.end()));
  } else if (json.is_array()) {
    const auto bytes = json.get<Bytes>();
    text.assign(bytes.begin(), bytes.end());
  } else {
    json.get_to(text);
  }
}

void describe(Document& document, Nanoseconds& time) {
  if (document.is_read()) {
    time = plausible_time(document.json().get<double>());
  } else {
    document.json() = time;
  }
}

void describe(Document& document, Setting& setting) {
  if (document.is_read()) {
    for (const auto& entry : document.json().get_ref<Json::object_t&>()) {
      setting.try_emplace(entry.first);
    }
  } else {
    document.json() = Json::object();
  }
  for (auto& [name, value] : setting) {
    document.field(name, value);
  }
}

void read_document(const std::filesystem::path& file, const std::function<void(Document&)>& read) {
  const std::string text = decoded_text(read_file(file));
  if (text.empty()) {
    throw InputError(file.string() + " is empty");
  }
  Json json;
  Document document(json, true);
  const auto place = [&] { return document.path().empty() ? "" : " (at " + document.path() + ")"; };
  try {
    json = Json::parse(text);
    read(document);
  } catch (const Json::exception& problem) {
    const std::string what = problem.what();
    throw InputError(file.string() + " is damaged:" + what.substr(what.find(']') + 1) + place());
  } catch (const InputError& problem) {
    throw InputError(file.string() + ": " + problem.what() + place());
  }
}

}  // namespace cuperturb::storage
