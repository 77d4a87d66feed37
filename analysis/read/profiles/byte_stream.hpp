// The content of a file, a pipe or a buffer, piece by piece.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/read/profiles/limits.hpp"

namespace cuperturb {

/// Every method throws InputError if the bytes cannot be had.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// Fills the buffer, unless the stream ends first. Returns the number of bytes.
  std::size_t read(char* buffer, std::size_t size);
  /// The next bytes, which are left to be read. Valid until the next call.
  std::string_view peek(std::size_t size);
  /// The rest, or its first `limit` bytes.
  std::string rest(std::size_t limit);

 protected:
  /// Zero only at the end.
  virtual std::size_t produce(char* buffer, std::size_t size) = 0;

 private:
  std::size_t fill(char* buffer, std::size_t size);

  std::string peeked_;
};

std::unique_ptr<ByteStream> stream_of_file(const std::filesystem::path& file);
/// The bytes must outlive the stream.
std::unique_ptr<ByteStream> stream_of_bytes(std::string_view bytes);

inline constexpr std::string_view gzip_magic = "\x1F\x8B";

/// Ends early if the compressed bytes are cut off. `origin` names them in messages.
std::unique_ptr<ByteStream> gunzipped(std::unique_ptr<ByteStream> compressed, std::string origin,
                                      const ImportLimits& limits);
/// UTF-16 becomes UTF-8, and a byte-order mark is dropped.
std::unique_ptr<ByteStream> as_utf8(std::unique_ptr<ByteStream> text);

}  // namespace cuperturb
