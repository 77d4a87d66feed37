#include "workloads/common/options.hpp"

#include <algorithm>
#include <boost/program_options.hpp>
#include <sstream>
#include <utility>

#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_columns = 100;

[[noreturn]] void reject(const std::string& problem) {
  throw Failure(problem + " (see --help)", ExitStatus::bad_usage);
}

std::string list_alternatives(const std::vector<std::string>& choices) {
  std::string text;
  for (const std::string& choice : choices) {
    text += text.empty() ? choice : " or " + choice;
  }
  return text;
}

}  // namespace

struct Options::Description {
  po::options_description options{"Options", help_columns};
  int* repeats = nullptr;
  const bool* variant = nullptr;
  int repeats_of_variant = 0;
};

Options::Options(std::string workload, std::string summary)
    : workload_(std::move(workload)),
      summary_(std::move(summary)),
      description_(std::make_unique<Description>()) {
  description_->options.add_options()("help,h", "print this text");
}

Options::~Options() = default;

void Options::add_number(const char* name, int& target, Limits limits, const std::string& meaning) {
  const std::string allowed = std::to_string(limits.least) + " to " + std::to_string(limits.most);
  const auto check_limits = [limits, allowed, option = std::string(name)](int value) {
    if (value < limits.least || value > limits.most) {
      reject("--" + option + " must be " + allowed + ", not " + std::to_string(value));
    }
  };
  description_->options.add_options()(
      name, po::value(&target)->default_value(target)->value_name("N")->notifier(check_limits),
      (meaning + ": " + allowed).c_str());
}

void Options::add_choice(const char* name, std::string& target,
                         const std::vector<std::string>& choices, const std::string& meaning) {
  const std::string allowed = list_alternatives(choices);
  const auto check_word = [choices, allowed, option = std::string(name)](const std::string& word) {
    if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
      reject("--" + option + " must be " + allowed + ", not '" + word + "'");
    }
  };
  description_->options.add_options()(
      name, po::value(&target)->default_value(target)->value_name("WORD")->notifier(check_word),
      meaning.c_str());
}

void Options::add_switch(const char* name, bool& target, const std::string& meaning) {
  description_->options.add_options()(name, po::bool_switch(&target), meaning.c_str());
}

void Options::add_repeats(int& target) {
  add_number("repeats", target, {1, 1000}, "timed bursts in each phase");
  description_->repeats = &target;
}

void Options::add_variant(const char* name, bool& target, const std::string& meaning,
                          int its_repeats) {
  add_switch(name, target, meaning + "; --repeats then defaults to " + std::to_string(its_repeats));
  description_->variant = &target;
  description_->repeats_of_variant = its_repeats;
}

Options::Request Options::parse(const std::vector<std::string>& arguments) const {
  // An abbreviation would change its meaning when an option is added.
  constexpr int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(arguments).options(description_->options).style(style).run();
    const auto strays = po::collect_unrecognized(parsed.options, po::include_positional);
    if (!strays.empty()) {
      reject("unexpected argument '" + strays.front() + "'");
    }
    po::variables_map values;
    po::store(parsed, values);
    if (values.count("help") != 0) {
      return Request::help;
    }
    po::notify(values);
    if (description_->variant != nullptr && *description_->variant &&
        values["repeats"].defaulted()) {
      *description_->repeats = description_->repeats_of_variant;
    }
    return Request::run;
  } catch (const po::error& error) {
    reject(error.what());
  }
}

std::string Options::help() const {
  std::ostringstream text;
  text << "Usage: " << workload_ << " [OPTION]...\n"
       << summary_ << "\n\n"
       << description_->options
       << "\nExit status: 0 success, 1 a wrong result or a CUDA error, 2 bad usage, 77 no GPU.\n";
  return text.str();
}

}  // namespace cuperturb::workloads
