// Keeps passwords, keys and tokens out of everything that is made to be passed on.
#pragma once

#include <string>
#include <vector>
#include "analysis/model/small_result.hpp"
#include "analysis/read/stored/documents.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// With *** for the value of a variable, option, header or field whose name suggests a secret, for
/// the password in a URL, for a token of a known form, and for each of `known`.
std::string masked(std::string text, const std::vector<std::string>& known = {});

/// The same for the words of a command.
std::vector<std::string> masked(std::vector<std::string> words);

/// What masked() would hide in these words. A program may print that with nothing around it.
std::vector<std::string> secrets_in(const std::vector<std::string>& words);

std::vector<std::string> secrets_of(const Experiment& experiment);

Suite masked(Suite suite);
SmallResult masked(SmallResult result);
Explanation masked(Explanation explanation);

}  // namespace cuperturb
