// The C++ API, as a project that has only the installed tree uses it.
#include "tests/package/printed_help.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(library)

std::string output_of(const Words& command) {
  const CommandResult result = run_command(command);
  BOOST_TEST_REQUIRE(result.status == 0, result.out << result.err);
  return result.out;
}

BOOST_AUTO_TEST_CASE(the_example_builds_and_runs_against_a_moved_installation) {
  const ScratchFolder folder;
  const std::filesystem::path tree = folder / "moved";
  output_of({CMAKE, "--install", BUILD_DIR, "--prefix", folder / "installed"});
  std::filesystem::rename(folder / "installed", tree);

  Words configure{CMAKE,
                  "-S" + (tree / "share/doc/cuperturb/example").string(),
                  "-B" + (folder / "build").string(),
                  std::string("-G") + GENERATOR,
                  std::string("-DCMAKE_CXX_COMPILER=") + COMPILER,
                  std::string("-DCMAKE_CXX_FLAGS=") + SANITIZER_FLAG,
                  "-DCMAKE_PREFIX_PATH=" + tree.string()};
  for (const char* package : {"Boost", "fmt", "nlohmann_json", "simdjson", "SQLite3", "ZLIB"}) {
    configure.push_back(std::string("-DCMAKE_DISABLE_FIND_PACKAGE_") + package + "=ON");
  }
  output_of(configure);
  output_of({CMAKE, "--build", folder / "build"});

  const std::string example = folder / "build/findings";
  const std::filesystem::path recordings = tree / "share/cuperturb/recordings";
  BOOST_TEST(output_of({example, recordings / "copy-overlap"}).starts_with("overlap-loss: "));
  BOOST_TEST(
      output_of({example, recordings / "copy-overlap", recordings / "copy-overlap"}).empty());

  // The library's exception is caught as its own type.
  const CommandResult refusal = run_command({example, folder / "absent"});
  BOOST_TEST(refusal.status == 2);
  BOOST_TEST(refusal.err.starts_with("findings: "));
}

BOOST_AUTO_TEST_CASE(the_headers_include_only_each_other_and_the_standard_library) {
  const Words includes = matches_in(
      output_of({"grep", "-rh", "^#include", PACKAGING_DIR "/../include"}), "#include (.*)");
  BOOST_TEST(!includes.empty());
  for (const std::string& include : includes) {
    BOOST_TEST(std::regex_match(include, std::regex(R"(<\w+>|"cuperturb/\w+\.hpp")")), include);
  }
}

BOOST_AUTO_TEST_CASE(it_exports_nothing_of_the_libraries_inside_it) {
  const std::string symbols = output_of(
      {NM, "--dynamic", "--defined-only", std::string(BUILD_DIR) + "/lib/libcuperturb.so"});
  const Words names = matches_in(symbols, " . (\\S+)\n");
  BOOST_TEST(!names.empty());
  for (const std::string& name : names) {
    BOOST_TEST(name.find("9cuperturb") <= std::string_view("_ZTIN").size(), name);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
