#pragma once

namespace cuperturb::witness {

void find_next_getenv();

}  // namespace cuperturb::witness
