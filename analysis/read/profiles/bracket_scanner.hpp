// Finds the brackets of a JSON text that stand outside its strings.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cuperturb {

/// It keeps its place among the strings from one piece of the text to the next.
class BracketScanner {
 public:
  /// Calls `visit(position, opens)` for each bracket from `from` on, until that returns false.
  /// Returns the position to go on from.
  template <typename Visit>
  std::size_t scan(std::string_view text, std::size_t from, Visit visit) {
    for (; from < text.size(); from += block_bytes) {
      for (Mask brackets = brackets_in(text.substr(from, block_bytes)); brackets != 0;
           brackets &= brackets - 1) {
        const std::size_t position = from + std::countr_zero(brackets);
        if (!visit(position, folded(text[position]) == '{')) {
          *this = {};
          return position + 1;
        }
      }
    }
    return text.size();
  }

 private:
  using Mask = std::uint64_t;  // A bit for each byte of a block.
  static constexpr std::size_t block_bytes = 64;
  static constexpr char square_to_curly = '{' - '[';

  static char folded(char byte) { return static_cast<char>(byte | square_to_curly); }

  Mask brackets_in(std::string_view block) {
#ifdef __SSE2__
    // Nearly all blocks of a trace are free of escapes, and those are searched all at once.
    if (block.size() == block_bytes && !is_escaped_) {
      Mask quotes = 0;
      Mask brackets = 0;
      __m128i backslashes = _mm_setzero_si128();
      const auto equal = [](__m128i bytes, char byte) {
        return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte));
      };
#pragma GCC unroll 4
      for (std::size_t offset = 0; offset < block_bytes; offset += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&block[offset]));
        const __m128i curly = _mm_or_si128(bytes, _mm_set1_epi8(square_to_curly));
        const __m128i either = _mm_or_si128(equal(curly, '{'), equal(curly, '}'));
        quotes |= static_cast<Mask>(_mm_movemask_epi8(equal(bytes, '"'))) << offset;
        brackets |= static_cast<Mask>(_mm_movemask_epi8(either)) << offset;
        backslashes = _mm_or_si128(backslashes, equal(bytes, '\\'));
      }
      if (_mm_movemask_epi8(backslashes) == 0) {
        return brackets & ~strings_between(quotes);
      }
    }
#endif
    return brackets_byte_by_byte(block);
  }

  Mask strings_between(Mask quotes) {
    Mask inside = quotes ^ Mask { is_in_string_ };
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < block_bytes; shift *= 2) {
      inside ^= inside << shift;
    }
    is_in_string_ = inside >> (block_bytes - 1) != 0;
    return inside;
  }

  Mask brackets_byte_by_byte(std::string_view block) {
    Mask brackets = 0;
    for (std::size_t index = 0; index < block.size(); ++index) {
      const char byte = block[index];
      if (is_escaped_) {
        is_escaped_ = false;
      } else if (byte == '"') {
        is_in_string_ = !is_in_string_;
      } else if (is_in_string_) {
        is_escaped_ = byte == '\\';
      } else if (folded(byte) == '{' || folded(byte) == '}') {
        brackets |= Mask{1} << index;
      }
    }
    return brackets;
  }

  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

}  // namespace cuperturb
