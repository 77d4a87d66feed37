// What is no trace is refused with what it is, and so is what exceeds a limit.
#include "tests/import/importing.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(refusals, Importing)

BOOST_AUTO_TEST_CASE(the_message_says_what_the_file_is) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is empty"},
      {"\xEF\xBB\xBF \r\n", "is empty"},
      {gzipped(""), "is a gzip file that is empty"},
      {R"({"name": "x", "nested": {"traceEvents": []}})", "is a JSON file, but no trace"},
      {R"([{"name": "x"}])", "is a JSON file, but no trace"},
      {"[1, 2.5]", "is a JSON file, but no trace"},
      {trace_of({event("v8", "Compile", 1, 1)}), "no trace of PyTorch's profiler"},
      {trace_of({event("cpu_op", "aten::add", 1, 1)}), "with no GPU work, only the CPU's"},
      {R"({"schemaVersion": 1, "traceEvents": []})", "with no GPU work"},
      {"<?xml version=\"1.0\"?>\n<session/>", "is an XML file, as a Visual Profiler session"},
      {"<!DOCTYPE html><html>", "is a web page"},
      {"NVR\0\2\0\0\0"s, "is an Nsight Compute report"},
      {"U3w[END]NVIDIA Nsight Systems Stream 2025.3.1.0!\n", "QdstrmImporter"},
      {"PK\x03\x04", "is a zip archive; unpack it"},
      {"\x89HDF\r\n", "export again with --type sqlite"},
      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"// rank 0\n" + trace_of({}), "has other text before its JSON trace"},
      {"Dear diary,\n", "is a text file, but no trace"},
      {"\1\0\0\0\2\0\0\0"s, "is a binary file of no known kind"}};
  for (const auto& [bytes, words] : cases) {
    BOOST_TEST(refuses(bytes, words));
    BOOST_TEST(refuses(bytes, file.string()));
  }
  BOOST_TEST(is_refused([this] { return import_trace(folder / "absent"); }, "No such file"));
}

BOOST_AUTO_TEST_CASE(another_database_is_named_by_its_tables) {
  run_sql(file, "create table customers(name); create view StringIds as select 1");
  BOOST_TEST(
      refuses(read_file(file), "neither Nsight Systems nor nvprof: its tables are customers"));
}

BOOST_AUTO_TEST_CASE(damage_is_not_passed_over) {
  std::string database = read_file(own_trace("nsys-own-causes.sqlite"));
  std::fill(database.begin() + std::ssize(database) / 4, database.end(), '\0');
  BOOST_TEST(refuses(database, "is an SQLite database that cannot be read"));

  std::string packed = gzipped(kineto_text(made_up_timeline(1)));
  packed[packed.size() - 6] ^= 1;
  BOOST_TEST(refuses(packed, "is a damaged gzip file"));

  write_file(folder / "trace-journal", "\xD9\xD5\x05\xF9");
  BOOST_TEST(refuses(read_file(own_trace("nsys-streams.sqlite")), "is still being written"));
}

BOOST_AUTO_TEST_CASE(each_limit_lets_through_what_is_within_it) {
  const auto check = [](const std::string& within, const std::string& beyond,
                        const ImportLimits& limits, const std::string& words) {
    const auto read = [&limits](const std::string& bytes) {
      return read_trace_file({.origin = "limited", .bytes = bytes, .limits = limits});
    };
    BOOST_TEST(read(within).processes.size() == 1U);
    BOOST_TEST(is_refused([&] { return read(beyond); }, words));
  };
  const auto nested = [](std::size_t levels) {
    return trace_of(
        {event("kernel", "k", 1, 1,
               "\"a\": " + std::string(levels - 4, '[') + std::string(levels - 4, ']'))});
  };
  check(nested(256), nested(257), {}, "nested deeper than the limit of 256 levels");

  const auto named = [](std::size_t length) {
    return trace_of({event("kernel", std::string(length, 'k'), 1, 1)});
  };
  const ImportLimits small{.record_bytes = mebibyte};
  check(named(mebibyte - 200), named(mebibyte), small, "an event longer than the limit");
  check(named(1), "[{\"" + std::string(2 * mebibyte, 'k'), small, "an event longer than the limit");
  check(named(1), "{\"" + std::string(2 * mebibyte, 'k'), small, "within the limit of 1048576");
  check(named(1), R"({"traceEvents": [], ")" + std::string(2 * mebibyte, 'k'), small,
        "text after its events longer than the limit");
  check(gzipped(named(500)), gzipped(named(1000)), {.decompressed_bytes = 1000},
        "more than the limit of 1000 bytes");

  std::string bomb = "[";
  while (bomb.size() < 2 * mebibyte) {
    bomb += "{},";
  }
  check(read_file(own_trace("kineto-resnet18.json.gz")), gzipped(bomb), small,
        "more than the limit of 250 times its size");

  write_nsys(file, made_up_timeline(1));
  const std::string database = read_file(file);
  check(database, database + " ", {.bytes_in_memory = database.size()}, "above the limit");
  run_sql(file, "update StringIds set value = hex(zeroblob(1 << 20))");
  check(database, read_file(file), small, "a value longer than the limit");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
