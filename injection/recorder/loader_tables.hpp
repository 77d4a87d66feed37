// Edits to the dynamic loader's tables in memory. The driver loads the recorder too late, and too
// privately, for it to interpose symbols in the usual way.
#pragma once

#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {

/// From now on other modules reach `replacement` in place of the function that `library` exports
/// as `name`, whether they are bound to it already, bind later or ask dlsym. Pointers that they
/// have copied elsewhere stay as they are. Tells whether all of that could be done.
bool redirect_export(const SharedLibrary& library, const char* name, void* replacement);

/// The loader answers a request for a soname with whichever loaded library bears it. After this it
/// passes `library` over and searches as if that were not loaded. The library must have been opened
/// by its path.
bool hide_soname(const SharedLibrary& library);

}  // namespace cuperturb::recorder
