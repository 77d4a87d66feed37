#include "analysis/model/symbols.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>

#include <cstring>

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
