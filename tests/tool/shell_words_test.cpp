#include "tool/supervise/shell_words.hpp"

#include "cuperturb/error.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(shell_words)

BOOST_AUTO_TEST_CASE(quoting_agrees_with_a_real_shell) {
  for (const std::string text :
       {"nsys profile", "  a \t b  ", "'a b' \"c d\"", R"(a'b'"c"d)", R"('' "" x)",
        R"("it's" 'say "x"')", R"(a\ b \'c \\)", R"('a\b' "a\b" "a\"b" "a\\b" "\$")", "a\\\nb",
        "a \\\n b", "\"a\\\nb\" 'a\\\nb'", "größe \xff"}) {
    std::string joined;
    for (const std::string& word : split_shell_words(text)) {
      joined += "<" + word + ">";
    }
    BOOST_TEST(joined == run_command({"sh", "-c", "printf '<%s>' " + text}).out);
  }
}

BOOST_AUTO_TEST_CASE(nothing_is_expanded) {
  BOOST_TEST(split_shell_words("$HOME ~ * a;b `id` #c >d") ==
             Words({"$HOME", "~", "*", "a;b", "`id`", "#c", ">d"}));
}

BOOST_AUTO_TEST_CASE(blanks_alone_are_no_word) {
  BOOST_TEST(split_shell_words("").empty());
  BOOST_TEST(split_shell_words(" \t\n").empty());
}

BOOST_AUTO_TEST_CASE(a_quote_must_be_closed_by_its_own_kind) {
  for (const char* text : {"'a", "\"a", "'a\"", R"("a\")"}) {
    BOOST_CHECK_THROW(split_shell_words(text), InputError);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
