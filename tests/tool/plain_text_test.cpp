#include "tool/formats/plain_text.hpp"

#include <boost/test/unit_test.hpp>

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(plain_text)

BOOST_AUTO_TEST_CASE(text_in_any_script_is_kept) {
  const std::string text = "3.9× in 5 µs, █░ 核 \U0001F600 \u00a0 \\x";
  BOOST_TEST(printable(text) == text);
}

BOOST_AUTO_TEST_CASE(control_characters_are_spelled_out) {
  BOOST_TEST(printable("\033[2J\033]0;title\a") == R"(\x1b[2J\x1b]0;title\x07)");
  BOOST_TEST(printable("x\r\ny\t\x7f") == R"(x\x0d\x0ay\x09\x7f)");
  BOOST_TEST(printable(std::string_view("x\0y", 3)) == R"(x\x00y)");
  BOOST_TEST(printable("\xc2\x9bJ") == R"(\x9bJ)");
}

BOOST_AUTO_TEST_CASE(bytes_that_are_not_utf8_are_spelled_out) {
  // Alone, 0x9b starts a control sequence on an 8-bit terminal.
  BOOST_TEST(printable("\x9bJ") == R"(\x9bJ)");
  BOOST_TEST(printable("x\xffy") == R"(x\xffy)");
  BOOST_TEST(printable("cut \xe2\x96") == R"(cut \xe2\x96)");
  BOOST_TEST(printable("\xe2µ") == R"(\xe2µ)");
  BOOST_TEST(printable("overlong \xc0\x9b") == R"(overlong \xc0\x9b)");
  BOOST_TEST(printable("surrogate \xed\xa0\x80") == R"(surrogate \xed\xa0\x80)");
}

BOOST_AUTO_TEST_CASE(widths_count_characters_and_not_bytes) {
  BOOST_TEST(width_of("5 µs █") == 6);
  BOOST_TEST(shortened("µ█µ", 2) == "µ█");
  BOOST_TEST(shortened("µ", 0) == "");
  BOOST_TEST(padded_left("µs", 4) == "  µs");
  BOOST_TEST(padded_right("µs", 4) == "µs  ");
  BOOST_TEST(padded_right("too long", 4) == "too long");
}

BOOST_AUTO_TEST_CASE(a_paragraph_wraps_beside_its_label_and_never_splits_a_word) {
  const std::string fits(92, 'x');
  const std::string too_long(120, 'x');
  BOOST_TEST(paragraph("Try", 6, fits + " y") == "Try   " + fits + " y\n");
  BOOST_TEST(paragraph("Try", 6, fits + " yz") == "Try   " + fits + "\n      yz\n");
  BOOST_TEST(paragraph("", 0, "y " + too_long) == "y\n" + too_long + "\n");
  BOOST_TEST(paragraph("", 0, "x\nRuled out") == "x\\x0aRuled out\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
