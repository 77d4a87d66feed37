
#include "analysis/model/lists.hpp"
#include "analysis/read/program_output.hpp"
#include "analysis/read/stored/documents.hpp"
#include "tests/analysis/refusal.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(printed_metrics)

constexpr double unread = -1000;

using Values = std::vector<double>;

Values all_read_from(const std::string& out, const std::string& pattern = "^step: (.*)$",
                     const std::string& err = "") {
  const ScratchFolder folder;
  write_file(folder / stdout_file_name, out);
  write_file(folder / stderr_file_name, err);
  const std::vector<Metric> metrics{{"step", pattern}};
  return read_metric(folder.path(), metrics.at(0)).values;
}

double read_from(const std::string& out, const std::string& pattern = "^step: (.*)$") {
  const Values values = all_read_from(out, pattern);
  BOOST_TEST(values.size() <= 1U);
  return values.empty() ? unread : values.front();
}

BOOST_AUTO_TEST_CASE(a_definition_has_a_name_a_direction_and_a_group) {
  const Metric rate = parse_metric("rate:higher=x=([0-9]+)");
  BOOST_TEST(rate.name == "rate");
  BOOST_TEST(rate.pattern == "x=([0-9]+)");
  BOOST_TEST(rate.higher_is_better);
  BOOST_TEST(!parse_metric("step=(.*)").higher_is_better);
  BOOST_TEST(is_refused([] { parse_metric("step"); }, "NAME=REGEX"));
  BOOST_TEST(is_refused([] { parse_metric("step:up=(.*)"); }, "NAME:higher=REGEX"));
  BOOST_TEST(is_refused([] { parse_metric("step=[0-9]+"); }, "parentheses"));
  BOOST_TEST(is_refused([] { parse_metric("step=([0-9]"); }, "not a regular expression"));
}

BOOST_AUTO_TEST_CASE(repeated_matches_on_both_streams_come_in_the_order_printed) {
  BOOST_TEST(all_read_from("step: 900\nstep: 2\n", "step: (.*)", "step: 3\n") ==
             (Values{900, 2, 3}));
  BOOST_TEST(all_read_from("step: 1\rstep: 2.5\rstep: 9\r") == (Values{1, 2.5, 9}));
  BOOST_TEST(read_from("") == unread);
}

BOOST_AUTO_TEST_CASE(line_ends_marks_and_binary_noise_change_nothing) {
  using namespace std::string_literals;
  for (const std::string& out :
       {"step: 2.5"s, "step: 2.5\r\n"s, "\xEF\xBB\xBFstep: 2.5\n"s, "\0\xFF\xFE\nstep: 2.5\n"s,
        "step:  2.5 \t\n"s, "\x1B[1mstep:\x1B[0m \x1B[1;32m2.5\x1B[m\n"s}) {
    BOOST_TEST(read_from(out) == 2.5, out);
  }
}

BOOST_AUTO_TEST_CASE(numbers_are_read_as_programs_print_them) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
           {"+2.5", 2.5},
           {"2.5ms", 2.5},
           {"2.5.", 2.5},
           {"2.5e+03", 2500},
           {"0.25D+04", 2500},
           {"2,5", 2.5},
           {"0,250", 0.25},
           {"2,500", 2500},
           {"1,234,567.5", 1234567.5},
           {"1.234,5", 1234.5},
       }) {
    BOOST_TEST(read_from("step: " + text) == value, text);
  }
}

BOOST_AUTO_TEST_CASE(one_plain_decimal_comma_settles_the_others) {
  BOOST_TEST(all_read_from("step: 0,875\nstep: 1,125\n") == (Values{0.875, 1.125}));
}

BOOST_AUTO_TEST_CASE(what_is_not_one_number_is_not_read_in_part) {
  for (const std::string text :
       {"nan", "inf", "n/a", "1:23.4", "1m30.5s", "1 234", "1.2.3", "2.5,3", "1e999"}) {
    BOOST_TEST(read_from("step: " + text) == unread, text);
  }
}

BOOST_AUTO_TEST_CASE(a_number_in_a_very_long_line_is_never_read_in_part) {
  for (std::size_t before = 4080; before < 4100; ++before) {
    BOOST_TEST(read_from(std::string(before, '.') + " step: 123456", "step: ([0-9]+)") == 123456);
  }
  BOOST_TEST(read_from(std::string(200'000, 'x') + "\nstep: 1\n", "^(?:x*y|step: (.*))") == 1);
}

BOOST_AUTO_TEST_CASE(a_match_may_be_as_long_as_its_line) {
  BOOST_TEST(read_from("begin " + std::string(200'000, 'x') + " 7", "^begin .* ([0-9])$") == 7);
}

BOOST_AUTO_TEST_CASE(patterns_are_ecmascript) {
  BOOST_TEST(read_from("3 s, 4 ms", R"((\d+)(?= ms))") == 4);
  BOOST_TEST(read_from("1=2 5=5", R"((\d)=\1)") == 5);
  BOOST_TEST(read_from("A:6", R"(\u0041[^]([[:digit:]]))") == 6);
}

BOOST_AUTO_TEST_CASE(a_pattern_that_backtracks_without_end_is_refused) {
  BOOST_TEST(is_refused([] { read_from(std::string(60, '1') + "x ms", R"(((\d+)+) ms)"); },
                        R"(metric 'step': '((\d+)+) ms' backtracks too much)"));
}

BOOST_AUTO_TEST_CASE(a_pattern_that_matches_a_part_of_a_number_gets_the_whole) {
  for (const auto& [figure, value] : {std::pair{"1,050", 1050.0},
                                      {"1.5e3", 1500},
                                      {"12,5", 12.5},
                                      {"1,234,567.5", 1234567.5},
                                      {"1'050", 1050},
                                      {"2e+03", 2000},
                                      {"rank0:12.5", 12.5},
                                      {"3,4,12.5", 12.5}}) {
    BOOST_TEST(read_from(std::string("at ") + figure + " samples/s", "([0-9.]+) samples/s") ==
               value);
  }
  BOOST_TEST(read_from("rate=1,050, loss=2", "rate=([0-9.]+)") == 1050);
  BOOST_TEST(read_from("rate=1.2k it/s", "rate=([0-9.]+)") == 1200);
  BOOST_TEST(read_from("7,125", R"(^\d+,(\d+))") == 125);
  BOOST_TEST(all_read_from("1:23.4 elapsed", "([0-9.]+) elapsed").empty());
}

BOOST_AUTO_TEST_CASE(a_long_row_of_what_the_pattern_repeats_is_searched_once) {
  std::string row;
  for (int dot = 0; dot < 200'000; ++dot) {
    row += dot % 50 == 0 ? "5." : ".";
  }
  BOOST_TEST(read_from(row + "s 42 samples/s", "([0-9.]+) samples/s") == 42);
}

BOOST_AUTO_TEST_CASE(the_median_of_two_lies_between_them) {
  BOOST_TEST(median<double>({100, 1}) == 50.5);
  BOOST_TEST(median<double>({100, 1, 7}) == 7);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
