#include "analysis/model/cpu_set.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

// Far above what Linux supports; keeps a damaged list from exhausting memory.
constexpr unsigned highest_cpu = 1U << 16U;

InputError not_a_list(std::string_view list) {
  return InputError{"'" + std::string(list) + "' is not a list of CPUs"};
}

unsigned parse_cpu(std::string_view digits, std::string_view list) {
  unsigned cpu = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, cpu);
  if (error != std::errc{} || stop != end || cpu > highest_cpu) {
    throw not_a_list(list);
  }
  return cpu;
}

}  // namespace

CpuSet CpuSet::from_mask(std::string_view bytes) {
  CpuSet set;
  for (unsigned cpu = 0; cpu < bytes.size() * CHAR_BIT; ++cpu) {
    const unsigned byte = static_cast<unsigned char>(bytes[cpu / CHAR_BIT]);
    if (((byte >> (cpu % CHAR_BIT)) & 1U) != 0) {
      set.cpus_.push_back(cpu);
    }
  }
  return set;
}

CpuSet CpuSet::from_list(std::string_view list) {
  CpuSet set;
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), item.size() + 1));
    const std::size_t dash = item.find('-');
    const unsigned first = parse_cpu(item.substr(0, dash), list);
    const unsigned last =
        dash == std::string_view::npos ? first : parse_cpu(item.substr(dash + 1), list);
    if (last < first) {
      throw not_a_list(list);
    }
    for (unsigned cpu = first; cpu <= last; ++cpu) {
      set.cpus_.push_back(cpu);
    }
  }
  std::sort(set.cpus_.begin(), set.cpus_.end());
  set.cpus_.erase(std::unique(set.cpus_.begin(), set.cpus_.end()), set.cpus_.end());
  return set;
}

std::string range_list(const std::vector<unsigned>& numbers) {
  std::string list;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    list += (list.empty() ? "" : ",") + std::to_string(numbers[first]);
    if (last > first) {
      list += "-" + std::to_string(numbers[last]);
    }
  }
  return list;
}

}  // namespace cuperturb
