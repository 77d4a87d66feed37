#include "analysis/read/logs/text.hpp"

#include "tests/pasted/readings.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(text_decoding)

using namespace std::string_literals;

BOOST_AUTO_TEST_CASE(utf16_becomes_utf8_beyond_ascii_too) {
  BOOST_TEST(decoded_text("\xFF\xFE\xE9\0\x3D\xD8\x00\xDE"s) == "é😀");
  BOOST_TEST(decoded_text("\xFE\xFF\0\xE9\xD8\x3D\xDE\x00"s) == "é😀");
  BOOST_TEST(decoded_text(as_utf16("{}", false)) == "{}");
}

BOOST_AUTO_TEST_CASE(a_character_cut_in_two_is_dropped) {
  BOOST_TEST(decoded_text("\xFF\xFEx\0y"s) == "x");
  BOOST_TEST(decoded_text("\xFF\xFEx\0\x3D\xD8"s) == "x");
  BOOST_TEST(decoded_text("\xFF\xFEx\0\x3D\xD8y\0"s) == "xy");
}

BOOST_AUTO_TEST_CASE(other_bytes_stay_as_they_are) {
  for (const std::string& bytes :
       {""s, "x"s, "caf\xE9"s, std::string(100, '\0'), "SQLite format 3\0\x10\0\1\1\0\x40"s}) {
    BOOST_TEST(decoded_text(bytes) == bytes);
  }
}

BOOST_AUTO_TEST_CASE(lines_keep_their_numbers_and_lose_what_cannot_be_seen) {
  std::string seen;
  for_each_line("a\r\n\r\n\xC2\xA0 b\xA0z\t\rvoilà\n\xEF\xBB\xBFz", [&](const TextLine& line) {
    seen += fmt::format("{}:{}{}", line.number, line.text, line.is_ended ? "|" : "");
  });
  BOOST_TEST(seen == "1:a|3:b z|4:voilà|5:z");
}

BOOST_AUTO_TEST_CASE(numbers_are_read_in_the_ways_that_spreadsheets_write_them) {
  for (const char* text :
       {"5986.5", "5986,5", "5,986.5", "5.986,500", "5 986,5", "5'986.5", "5.9865E+03"}) {
    BOOST_TEST(written_number(text).value_or(WrittenNumber{}).value == 5986.5, text);
  }
  for (const char* text : {"", "-1", "5.986.496", "1,2.5", "5.", ".", "nan", "1.5x", "1.0e999"}) {
    BOOST_TEST(!written_number(text), text);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
