#include "injection/recorder/record_store.hpp"

#include "injection/common/trace_writer.hpp"

namespace cuperturb::recorder {
namespace {

/// A program that compiles kernels without end has some of its names written again.
constexpr std::size_t most_remembered_kernels = 100'000;
/// The runtime and the driver both number their calls from one.
constexpr std::uint32_t runtime_api_bit = 1U << 16U;

void write_name(format::NameSpace space, std::uint32_t key, std::string_view name) {
  injection::append(format::NameRecord{.header = {}, .space = space, .key = key, .time = 0}, name);
}

/// CUPTI adds the release that introduced a runtime call, as in "cudaLaunchKernel_v7000".
std::string_view without_release(std::string_view name) {
  const std::size_t suffix = name.rfind("_v");
  const bool is_release =
      suffix != std::string_view::npos &&
      name.size() - suffix >= std::string_view("_v3020").size() &&
      name.find_first_not_of("0123456789", suffix + 2) == std::string_view::npos;
  return is_release ? name.substr(0, suffix) : name;
}

}  // namespace

template <typename Record>
void RecordStore::write(const Record& record, std::string_view tail) {
  injection::append(record, tail);
}

void RecordStore::write(format::OperationRecord operation, std::string_view kernel_name) {
  if (!kernel_name.empty()) {
    operation.name = kernel_key(kernel_name);
  }
  injection::append(operation);
}

void RecordStore::write(format::ApiRecord call, std::string_view /*text*/) {
  const CUpti_CallbackId id = call.api;
  const bool is_runtime = call.is_runtime != 0;
  call.api = is_runtime ? id | runtime_api_bit : id;
  if (named_apis_.insert(call.api).second) {
    const auto domain = is_runtime ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API;
    write_name(format::NameSpace::api, call.api, without_release(cupti_.call_name(domain, id)));
  }
  injection::append(call);
}

void RecordStore::store(const PlainRecord& record) {
  std::visit([this, &record](const auto& fields) { this->write(fields, record.text); },
             record.fields);
}

std::uint32_t RecordStore::kernel_key(std::string_view name) {
  const std::size_t hash = std::hash<std::string_view>{}(name);
  if (const auto known = kernel_keys_.find(hash); known != kernel_keys_.end()) {
    return known->second;
  }
  if (kernel_keys_.size() == most_remembered_kernels) {
    kernel_keys_.clear();
  }
  const std::uint32_t key = kernel_keys_[hash] = ++last_kernel_key_;
  write_name(format::NameSpace::kernel, key, name);
  return key;
}

}  // namespace cuperturb::recorder
