// Writes converted records to the trace, and each kernel's or call's name once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "injection/recorder/activity_conversion.hpp"
#include "injection/recorder/cupti_library.hpp"

namespace cuperturb::recorder {

class RecordStore {
 public:
  explicit RecordStore(const Cupti& cupti) : cupti_(cupti) {}

  void store(const PlainRecord& record);

 private:
  void write(std::monostate /*nothing*/, std::string_view /*text*/) {}
  void write(format::OperationRecord operation, std::string_view kernel_name);
  void write(format::ApiRecord call, std::string_view /*text*/);
  template <typename Record>
  void write(const Record& record, std::string_view tail);

  std::uint32_t kernel_key(std::string_view name);

  const Cupti& cupti_;
  /// By a hash of the text: CUPTI reuses a name's address once its module is unloaded.
  std::unordered_map<std::size_t, std::uint32_t> kernel_keys_;
  std::uint32_t last_kernel_key_ = 0;
  std::unordered_set<std::uint32_t> named_apis_;
};

}  // namespace cuperturb::recorder
