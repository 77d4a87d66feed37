#include "analysis/model/symbols.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>

#include <cstring>

#include <charconv>
#include "cuperturb/trace_format.hpp"

namespace cuperturb {
namespace {

std::string shell_quoted(const std::string& word) {
  const bool plain = !word.empty() && word.find_first_not_of(
                                          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                          "0123456789_-+=/.,:@%") == std::string::npos;
  return plain ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

std::string without_parameters(const std::string& signature) {
  if (!signature.ends_with(')')) {
    return signature;
  }
  int depth = 0;
  for (std::size_t at = signature.size(); at-- > 0;) {
    depth += signature[at] == ')' ? 1 : signature[at] == '(' ? -1 : 0;
    if (depth == 0) {
      return signature.substr(0, at);
    }
  }
  return signature;
}

}  // namespace

std::string kernel_name(const std::string& symbol) {
  // The demangler would read a plain name such as "f" as the type "float".
  std::string name =
      without_parameters(symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol);
  boost::replace_all(name, "(anonymous namespace)::", "");
  boost::replace_all(name, "<unnamed>::", "");
  return name.substr(name.starts_with("void ") ? std::strlen("void ") : 0);
}

std::string bare_kernel_name(const std::string& symbol) {
  std::string outside;
  int depth = 0;
  for (const char letter : kernel_name(symbol)) {
    depth += letter == '<' || letter == '(' || letter == '[' ? 1 : 0;
    if (depth == 0) {
      outside += letter;
    }
    depth -= depth > 0 && (letter == '>' || letter == ')' || letter == ']') ? 1 : 0;
  }
  outside.erase(outside.find_last_not_of(" .") + 1);
  return outside.substr(outside.find_last_of(" :") + 1);
}

std::optional<SourceLine> source_line_in(const std::string& name) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view of_clang = "__omp_offloading_";
  // nvkernel_relax__F1L120_1_, __omp_offloading_fd02_9c1_relax_l120, and relax_120_gpu.
  std::size_t begin = std::string::npos;
  if (const std::size_t file = name.rfind("_F");
      name.starts_with("nvkernel_") && file != name.npos) {
    begin = name.find_first_of(digits, name.find('L', file));
  } else if (name.starts_with(of_clang)) {
    begin = name.rfind("_l") + 2;
  } else if (const std::size_t gpu = name.rfind("_gpu"); gpu != name.npos && gpu > 0) {
    const std::size_t before = name.find_last_not_of(digits, gpu - 1);
    begin = before != name.npos && name[before] == '_' ? before + 1 : name.npos;
  }
  SourceLine source;
  const char* const end = name.data() + name.size();
  const auto [past, error] =
      std::from_chars(name.data() + std::min(begin, name.size()), end, source.line);
  if (error != std::errc{}) {
    return std::nullopt;
  }
  // Clang's two numbers are the device and the inode of the source file.
  const std::size_t from =
      name.starts_with(of_clang)
          ? std::min(begin, name.find('_', name.find('_', of_clang.size()) + 1))
          : 0;
  source.rest = name.substr(from, begin - from) + std::string(past, end);
  return source;
}

std::string shape_text(std::uint64_t shape) {
  return shape == 0 ? ""
                    : std::to_string(format::blocks_in(shape)) + " × " +
                          std::to_string(format::threads_in(shape));
}

std::string command_text(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    text += (text.empty() ? "" : " ") + shell_quoted(word);
  }
  return text;
}

}  // namespace cuperturb
