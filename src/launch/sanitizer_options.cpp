// Part of each library that is preloaded. AddressSanitizer refuses to start a program in which it
// is not the first library, unless its options say otherwise.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): its name for them
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "verify_asan_link_order=0";
}
