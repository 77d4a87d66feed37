// The memory that CUPTI writes its records into.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cuperturb::recorder {

using Buffer = std::span<std::uint8_t>;

/// A fixed number of zeroed buffers, whose pages cost nothing until they are used. It takes no
/// lock, so neither a launching thread nor a forked child can be made to wait.
class BufferPool {
 public:
  BufferPool(std::size_t count, std::size_t buffer_bytes);
  ~BufferPool();
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;

  /// Empty when all are lent.
  Buffer lend() noexcept;
  /// False, and nothing is done, if `buffer` is not from this pool.
  bool take_back(const std::uint8_t* buffer) noexcept;

  [[nodiscard]] std::vector<Buffer> lent_buffers() const;

 private:
  [[nodiscard]] Buffer slot(std::size_t index) const noexcept;

  std::size_t buffer_bytes_;
  std::vector<std::atomic<bool>> lent_;
  Buffer memory_;
};

}  // namespace cuperturb::recorder
