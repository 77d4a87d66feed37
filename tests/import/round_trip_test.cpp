// Seeded properties: what is written is read, in whatever order, and a cut costs only the rest.
#include <random>

#include "tests/import/importing.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(round_trip, Importing)

BOOST_AUTO_TEST_CASE(every_format_gives_back_what_was_written_in_any_order) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    const Timeline written = made_up_timeline(seed);
    const auto check = [&](const ImportedTrace& trace, const char* format) {
      BOOST_TEST(listing(trace) == format + (" on : \nprocess 4711\n" + listing(written)));
      BOOST_TEST(!trace.is_incomplete);
    };
    for (const unsigned order : {seed, seed + 1000}) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", order " << order);
      check(saved(kineto_text(written, {.order = order})), "kineto");
      check(saved(kineto_text(written, {.order = order, .is_of_2021 = true})), "kineto");
      write_nsys(file, written, order);
      check(import_trace(file), "nsys");
      write_nvprof(file, written, order);
      check(import_trace(file), "nvprof");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_trace_that_several_threads_parse_loses_nothing_between_them) {
  for (const unsigned seed : {1, 2}) {
    const Timeline written = made_up_timeline(seed, 5000);
    const std::string text = kineto_text(written, {.order = seed});
    BOOST_TEST(text.size() > 3 * mebibyte);
    BOOST_TEST((listing(only_timeline(saved(text))) == listing(written)));
  }
}

BOOST_AUTO_TEST_CASE(json_cut_anywhere_gives_exactly_its_whole_events) {
  const Timeline written = made_up_timeline(3, 6);
  const std::string text = kineto_text(written);
  const std::size_t end_of_events = text.rfind(']');
  std::vector<std::size_t> ends_of_work;
  for (const std::string& each : kineto_events(written)) {
    if (contains(each, "\"device\"")) {
      ends_of_work.push_back(text.find(each) + each.size());
    }
  }
  for (std::size_t length = 1; length < text.size(); ++length) {
    BOOST_TEST_INFO_SCOPE("cut at " << length);
    const auto read = [&] {
      return read_trace_file({.origin = "cut", .bytes = text.substr(0, length)});
    };
    const auto whole =
        std::upper_bound(ends_of_work.begin(), ends_of_work.end(), length) - ends_of_work.begin();
    if (whole == 0) {
      BOOST_TEST(is_refused(read, "cut off"));
      continue;
    }
    const ImportedTrace trace = read();
    BOOST_TEST(std::ssize(trace.processes.at(0).timeline.operations) == whole);
    BOOST_TEST(trace.is_incomplete == (length <= end_of_events));
    BOOST_TEST(warns(trace, "is cut off") == trace.is_incomplete);
  }
}

BOOST_AUTO_TEST_CASE(gzip_cut_anywhere_gives_what_zlib_can_recover) {
  const std::string packed = read_file(own_trace("kineto-resnet18.json.gz"));
  std::mt19937 random(5);
  for (int cut = 0; cut < 4; ++cut) {
    const std::size_t length = packed.size() / 2 + random() % (packed.size() / 3);
    const ImportedTrace trace = saved(packed.substr(0, length));
    BOOST_TEST(warns(trace, "is cut off"));
    BOOST_TEST((listing(trace) == listing(saved(gunzipped_file(file)))));
  }
}

BOOST_AUTO_TEST_CASE(a_database_cut_anywhere_is_refused) {
  const std::string whole = read_file(own_trace("nsys-streams.sqlite"));
  std::mt19937 random(7);
  std::vector<std::size_t> lengths{16, 99, 100, 4096, whole.size() - 4096, whole.size() - 1};
  for (int cut = 0; cut < 10; ++cut) {
    lengths.push_back(16 + random() % (whole.size() - 16));
  }
  for (const std::size_t length : lengths) {
    const std::string message = "is cut off after " + std::to_string(length);
    BOOST_TEST(refuses(whole.substr(0, length), message));
    BOOST_TEST(refuses(gzipped(whole.substr(0, length)), message));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
