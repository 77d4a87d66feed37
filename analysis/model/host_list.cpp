// Slurm's notation for a set of hosts, such as "gpu[01-04,17],login1".
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <map>
#include <vector>

#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t most_hosts = 1 << 18;
constexpr std::size_t longest_host_name = 255;
constexpr std::size_t most_digits = 18;
constexpr const char* decimal_digits = "0123456789";

bool is_host_number(const std::string& text) {
  return !text.empty() && text.size() <= most_digits &&
         text.find_first_not_of(decimal_digits) == std::string::npos;
}

void require_few_hosts(std::size_t count) {
  if (count > most_hosts) {
    throw InputError(fmt::format("it names more than {} hosts", most_hosts));
  }
}

/// "08-10,12" gives 08, 09, 10 and 12.
std::vector<std::string> numbers_in(std::string_view ranges) {
  std::vector<std::string> parts;
  boost::split(parts, ranges, [](char letter) { return letter == ','; });
  std::vector<std::string> numbers;
  for (const std::string& range : parts) {
    const std::size_t dash = range.find('-');
    const std::string first = range.substr(0, dash);
    const std::string last = dash == std::string::npos ? first : range.substr(dash + 1);
    if (!is_host_number(first) || !is_host_number(last) || std::stoull(first) > std::stoull(last)) {
      throw InputError(fmt::format("'{}' is no number and no rising range of numbers", range));
    }
    const auto end = std::stoull(last) + 1;
    require_few_hosts(numbers.size() + end - std::stoull(first));
    for (auto number = std::stoull(first); number < end; ++number) {
      numbers.push_back(fmt::format("{:0{}}", number, first.size()));
    }
  }
  return numbers;
}

/// Each of `names` with each of `endings`.
std::vector<std::string> continued(const std::vector<std::string>& names,
                                   const std::vector<std::string>& endings) {
  require_few_hosts(names.size() * endings.size());
  std::vector<std::string> longer;
  for (const std::string& name : names) {
    for (const std::string& ending : endings) {
      if (longer.emplace_back(name + ending).size() > longest_host_name) {
        throw InputError(fmt::format("a name has more than {} characters", longest_host_name));
      }
    }
  }
  return longer;
}

/// Takes one name, with any brackets in it, off the front of `list`.
std::vector<std::string> take_hosts(std::string_view& list, std::string_view separators) {
  const std::string marks = std::string(separators) + "[]";
  std::vector<std::string> names{""};
  while (!list.empty() && separators.find(list.front()) == std::string_view::npos) {
    const std::size_t close = list.find(']');
    if (close == 0 || (list.front() == '[' && close == std::string_view::npos)) {
      throw InputError("its brackets do not match");
    }
    const bool is_range = list.front() == '[';
    const std::size_t length =
        is_range ? close + 1 : std::min(list.find_first_of(marks), list.size());
    names = continued(names, is_range ? numbers_in(list.substr(1, close - 1))
                                      : std::vector{std::string(list.substr(0, length))});
    list.remove_prefix(length);
  }
  return names;
}

std::string ranges_of_numbers(std::vector<std::string> numbers) {
  std::ranges::sort(numbers, {},
                    [](const std::string& number) { return std::pair(number.size(), number); });
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() &&
           numbers[last + 1] ==
               fmt::format("{:0{}}", std::stoull(numbers[last]) + 1, numbers[first].size())) {
      ++last;
    }
    ranges.push_back(first == last ? numbers[first] : numbers[first] + "-" + numbers[last]);
  }
  return numbers.size() == 1 ? numbers.front() : fmt::format("[{}]", fmt::join(ranges, ","));
}

}  // namespace

Hosts hosts_in(std::string_view list) {
  constexpr std::string_view separators = ", \t\r\n";
  Hosts hosts;
  std::size_t named = 0;
  try {
    for (std::string_view rest = list; !rest.empty();) {
      if (separators.find(rest.front()) != std::string_view::npos) {
        rest.remove_prefix(1);
        continue;
      }
      const std::vector<std::string> names = take_hosts(rest, separators);
      require_few_hosts(named += names.size());
      hosts.insert(names.begin(), names.end());
    }
    if (hosts.empty()) {
      throw InputError("it names no host");
    }
  } catch (const InputError& problem) {
    throw InputError(
        fmt::format("'{}' is not a host list such as gpu[01-04,17]: {}", list, problem.what()));
  }
  return hosts;
}

std::string host_list(const Hosts& hosts) {
  // A name without a number is a group of its own, even beside names that continue it.
  std::map<std::pair<std::string, bool>, std::vector<std::string>> groups;
  for (const std::string& host : hosts) {
    const std::size_t cut = host.find_last_not_of(decimal_digits) + 1;
    if (const std::string number = host.substr(cut); is_host_number(number)) {
      groups[{host.substr(0, cut), true}].push_back(number);
    } else {
      groups.try_emplace({host, false});
    }
  }
  const auto parts = transformed(groups, [](const auto& group) {
    return group.first.first + (group.second.empty() ? "" : ranges_of_numbers(group.second));
  });
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace cuperturb
