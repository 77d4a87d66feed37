#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// A function of a name that is worked out once, however many records bear the name.
template <typename Value>
class PerName {
 public:
  PerName(const NameTable& names, Value (*work_out)(std::string_view))
      : names_(names), work_out_(work_out) {}

  Value operator()(NameId name) {
    if (name >= values_.size()) {
      values_.resize(std::size_t{name} + 1);
    }
    std::optional<Value>& value = values_[name];
    if (!value) {
      value = work_out_(names_[name]);
    }
    return *value;
  }

 private:
  const NameTable& names_;
  Value (*work_out_)(std::string_view);
  std::vector<std::optional<Value>> values_;
};

}  // namespace cuperturb
