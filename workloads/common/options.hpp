// A workload's command line. Boost stays behind this header, which keeps each workload quick to
// compile.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace cuperturb::workloads {

struct Limits {
  int least = 0;
  int most = 0;
};

/// Each `target` holds its default when it is added, and must outlive `parse`.
class Options {
 public:
  enum class Request { run, help };

  Options(std::string workload, std::string summary);
  ~Options();

  void add_number(const char* name, int& target, Limits limits, const std::string& meaning);
  void add_choice(const char* name, std::string& target, const std::vector<std::string>& choices,
                  const std::string& meaning);
  void add_switch(const char* name, bool& target, const std::string& meaning);

  /// The `--repeats` that every workload has.
  void add_repeats(int& target);

  /// A switch, such as the `--fix` of a cause, that also changes the default of `--repeats`.
  void add_variant(const char* name, bool& target, const std::string& meaning, int its_repeats);

  /// Fills the targets from the words after the program's name, or throws a `Failure`.
  [[nodiscard]] Request parse(const std::vector<std::string>& arguments) const;

  [[nodiscard]] std::string help() const;

 private:
  struct Description;

  std::string workload_;
  std::string summary_;
  std::unique_ptr<Description> description_;
};

}  // namespace cuperturb::workloads
