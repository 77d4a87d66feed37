// Usage: render_specimens FILE...
// Writes each specimen, filled with the content of FILE, in each format to FILE.SPECIMEN.FORMAT.
#include <fstream>
#include <iterator>
#include <map>

#include "tests/formats/specimens.hpp"
#include "tool/formats/formats.hpp"

int main(int argc, char** argv) {
  using namespace cuperturb;
  namespace specimen = testing::specimen;
  for (const std::string& file : std::vector<std::string>(argv + 1, argv + argc)) {
    std::ifstream input(file, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(input), {});
    const std::map<std::string, Report> reports{{".experiment", specimen::experiment(text)},
                                                {".suite", specimen::suite(text)},
                                                {".one-trace", specimen::one_trace(text)},
                                                {".two-traces", specimen::two_traces(text)},
                                                {".upgrade", specimen::upgrade(text)},
                                                {".fleet", specimen::fleet(text)},
                                                {".trial", specimen::trial(text)}};
    for (const auto& [name, report] : reports) {
      const std::string stem = file + name;
      std::ofstream(stem + ".text") << render_text(report, {.with_details = true});
      std::ofstream(stem + ".json") << render_json(report);
      std::ofstream(stem + ".markdown") << render_markdown(report, true);
      std::ofstream(stem + ".junit") << render_junit(report, gate_or_any({}));
      std::ofstream(stem + ".csv") << render_csv(report);
    }
  }
}
