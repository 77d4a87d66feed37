#include "analysis/report/views/brief_names.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <vector>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr const char* elision = "…";

/// Underscores part words, since cuBLAS and cuDNN spell a kernel's options with them.
bool is_in_word(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || std::isalnum(code) != 0;
}

bool is_in_identifier(char byte) {
  return is_in_word(byte) || byte == '_';
}

std::string without_namespaces(const std::string& name) {
  std::string rest;
  for (const char byte : name) {
    rest += byte;
    if (rest.ends_with("::") && rest.size() > 2 && is_in_identifier(rest[rest.size() - 3])) {
      rest.resize(rest.size() - 2);
      rest.erase(std::find_if_not(rest.rbegin(), rest.rend(), is_in_identifier).base(), rest.end());
    }
  }
  return rest;
}

std::size_t shared_length(const std::string& a, const std::string& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

/// At most `room` bytes from the beginning of the word that holds `at`, or from shortly before
/// `at`.
std::string word_at(const std::string& text, std::size_t at, std::size_t room) {
  std::size_t begin = at;
  while (begin > 0 && is_in_word(text[begin - 1]) && at - begin < room / 2) {
    --begin;
  }
  begin = clipped(text, begin, "").size();
  const auto end =
      std::find_if_not(text.begin() + static_cast<std::ptrdiff_t>(std::min(at + 1, text.size())),
                       text.end(), is_in_identifier);
  return clipped({text.begin() + static_cast<std::ptrdiff_t>(begin), end}, room, "");
}

/// Where `sorted[index]` parts from the others, in order. Its neighbours share the most with it.
std::set<std::size_t> forks_of(std::span<const std::string> sorted,
                               std::span<const std::size_t> shared_with_next, std::size_t index) {
  // Keeps thousands of like names from taking quadratic time.
  constexpr std::size_t reach = 64;
  std::set<std::size_t> forks;
  std::size_t shared = sorted[index].size();
  for (std::size_t other = index; other > 0 && index - other < reach; --other) {
    forks.insert(shared = std::min(shared, shared_with_next[other - 1]));
  }
  shared = sorted[index].size();
  for (std::size_t other = index; other + 1 < sorted.size() && other - index < reach; ++other) {
    forks.insert(shared = std::min(shared, shared_with_next[other]));
  }
  return forks;
}

std::string abridged_at(const std::string& text, std::set<std::size_t> forks, std::size_t width) {
  constexpr std::size_t most_words = 3;
  if (text.size() <= width) {
    return text;
  }
  if (forks.empty() || *forks.rbegin() < width - 1) {
    return clipped(text, width - 1, elision);
  }
  // A template's own name stays whole if that leaves a quarter of the room.
  const std::size_t bracket = text.find('<');
  std::string brief = clipped(text, bracket < width * 3 / 4 ? bracket + 1 : width / 2, "");
  forks.erase(forks.begin(), forks.lower_bound(brief.size()));
  while (forks.size() > most_words) {
    forks.erase(forks.begin());
  }
  // What a short word leaves of its share goes to the next.
  std::size_t room = width - brief.size() - 1;
  std::size_t words_left = forks.size();
  std::size_t shown_until = 0;
  for (const std::size_t fork : forks) {
    const std::string word = word_at(text, fork, room / words_left-- - 1);
    if (fork >= shown_until && !word.empty()) {
      brief += elision + word;
      room -= word.size() + 1;
      shown_until = text.rfind(word, fork) + word.size();
    }
  }
  return brief + (shown_until < text.size() ? elision : "");
}

}  // namespace

std::map<std::string, std::string> brief_names(const std::set<std::string>& names,
                                               std::size_t width) {
  std::map<std::string, std::string> briefs;
  std::set<std::string> taken;
  std::multimap<std::string, const std::string*> long_ones;
  for (const std::string& name : names) {
    if (name.size() <= width) {
      briefs[name] = *taken.insert(name).first;
    } else {
      long_ones.emplace(without_namespaces(name), &name);
    }
  }
  std::vector<std::string> sorted;
  std::vector<std::size_t> shared_with_next;
  for (const auto& [text, name] : long_ones) {
    if (!sorted.empty()) {
      shared_with_next.push_back(shared_length(sorted.back(), text));
    }
    sorted.push_back(text);
  }
  std::map<std::string, int> repeats;
  std::size_t index = 0;
  for (const auto& [text, name] : long_ones) {
    const std::set<std::size_t> forks = forks_of(sorted, shared_with_next, index++);
    const std::string wanted = abridged_at(text, forks, width);
    std::string brief = wanted;
    while (!taken.insert(brief).second) {
      const std::string number = " #" + std::to_string(++repeats[wanted] + 1);
      brief = abridged_at(text, forks, width - number.size()) + number;
    }
    briefs[*name] = brief;
  }
  return briefs;
}

}  // namespace cuperturb
