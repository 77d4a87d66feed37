// The content of a file or a pipe, piece by piece: decompressed, and in UTF-8 if it was UTF-16.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "cuperturb/analyze.hpp"

struct gzFile_s;

namespace cuperturb {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// What the readers refuse to go beyond. The real traces tested have at most 6 levels, 7 kB in an
/// event, 35 MB in all and an expansion of 20.
struct ImportLimits {
  /// Arrays and objects within one another.
  std::size_t nesting = 256;
  /// One JSON event, all that stands around the events, or one value of a database.
  std::size_t record_bytes = 64 * mebibyte;
  std::uint64_t decompressed_bytes = 65536 * std::uint64_t{mebibyte};
  /// Decompressed bytes for each compressed one, once there are more than `record_bytes`.
  std::uint64_t expansion = 250;
  /// A database that is compressed or piped has to be held in memory, like a file gzipped twice.
  std::size_t bytes_in_memory = 2000 * mebibyte;
};

/// The file is something else, rather than a trace that cannot be used. A folder of traces may hold
/// such files.
class NotATrace : public InputError {
 public:
  using InputError::InputError;
};

struct Source {
  std::string origin;            ///< Names it in messages.
  std::filesystem::path path{};  ///< Empty if `bytes` holds the content.
  std::string_view bytes{};
  NsysExporter exporter{};
  ImportLimits limits{};
};

/// Every method throws InputError if the bytes cannot be had. Compressed ones that are cut off only
/// end early.
class Input : public Source {
 public:
  explicit Input(Source source);

  /// Whether another library can read the same content from `path`.
  [[nodiscard]] bool is_plain_file() const;
  /// The next bytes, which are left to be read. Valid until more are asked for.
  std::string_view peek(std::size_t size);
  /// Fills the buffer, unless the content ends first. Returns the number of bytes.
  std::size_t read(char* buffer, std::size_t size);
  /// The rest, or its first `size` bytes.
  std::string take(std::size_t size);
  /// Throws InputError: the origin, and then `what`.
  [[noreturn]] void refuse(const std::string& what) const { throw InputError(origin + " " + what); }

 private:
  void open(int descriptor);
  std::size_t read_undecoded(char* buffer, std::size_t size);

  std::shared_ptr<gzFile_s> file_;
  bool is_compressed_ = false;
  bool has_ended_ = false;
  const char* encoding_ = nullptr;  ///< Null if the bytes are passed on as they are.
  std::string undecoded_;
  std::string peeked_;
};

}  // namespace cuperturb
