// Has the C++ library's soname and none of its symbols: older than any library could want.
extern "C" const char* whose_cxx_library() {
  return "the program's own";
}
