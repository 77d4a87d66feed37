// The hand-written parts, against plain versions of the same.
#include <random>

#include "analysis/read/profiles/api_names.hpp"
#include "analysis/read/profiles/bracket_scanner.hpp"
#include "analysis/read/profiles/decimal.hpp"
#include "analysis/read/regex.hpp"
#include "tests/import/importing.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(primitives)

BOOST_AUTO_TEST_CASE(decimals_keep_every_digit) {
  const std::vector<std::pair<const char*, std::int64_t>> numbers{
      {"1712867402348289.123,", 1'712'867'402'348'289'123},
      {"7", 7000},
      {"1.76", 1760},
      {"-0.5", -500},
      {"0.0004999", 0},
      {"0.0005", 1},
      {"1.9999999999999999999999999", 2000},
      {"1.7128674023482892e+15", 1'712'867'402'348'289'200},
      {"25E-3", 25},
      {"9e-300", 0}};
  for (const auto& [text, value] : numbers) {
    BOOST_TEST((scaled_decimal(text, 3) == value), text);
  }
  for (const char* text :
       {"", "-", "null", "inf", "NaN", "1e", "1e16", "1e99999", "9223372036854776"}) {
    BOOST_TEST(!scaled_decimal(text, 3), text);
  }
}

BOOST_AUTO_TEST_CASE(brackets_are_found_outside_strings_wherever_the_text_is_split) {
  std::mt19937 random(11);
  const auto any_of = [&random](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  for (int round = 0; round < 200; ++round) {
    std::string text;
    std::vector<std::pair<std::size_t, bool>> expected;
    while (text.size() < 600) {
      const std::string token = any_of({"{", "[", "}", "]", "\"", "\"", " ", ";", "\xDB\xFD"});
      if (token.find_first_of("{[]}") == 0) {
        expected.emplace_back(text.size(), token == "{" || token == "[");
      }
      text += token;
      if (token == "\"") {
        for (auto length = random() % 40; length > 0; --length) {
          text += random() % 50 == 0 ? any_of({"\\\"", "\\\\", "\\n"}) : any_of({"{", "]", "a"});
        }
        text += token;
      }
    }
    std::vector<std::pair<std::size_t, bool>> found;
    BracketScanner scanner;
    for (std::size_t place = 0, size = 0; place < text.size();) {
      size += random() % 200;
      place = scanner.scan(std::string_view(text).substr(0, size), place,
                           [&](std::size_t position, bool opens) {
                             found.emplace_back(position, opens);
                             return random() % 8 != 0;
                           });
    }
    BOOST_TEST((found == expected), text);
  }
}

#ifdef CUPTI_HEADERS
BOOST_AUTO_TEST_CASE(callback_ids_are_those_of_cupti) {
  const Regex entry(R"(CBID_([A-Za-z0-9]+)\w* *= *(\d+))");
  for (const auto& [library, function_name] :
       {std::pair("runtime", &runtime_function), std::pair("driver", &driver_function)}) {
    const std::string header =
        read_file(std::string(CUPTI_HEADERS "/cupti_") + library + "_cbid.h");
    int named = 0;
    for (const Match& match : entry.all_in(header)) {
      const std::string number(match[2]);
      const std::string name = function_name(std::stoi(number));
      named += name == match[1] ? 1 : 0;
      BOOST_TEST((name == match[1] || name == library + (" function " + number)), name);
    }
    BOOST_TEST(named > 120);
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
