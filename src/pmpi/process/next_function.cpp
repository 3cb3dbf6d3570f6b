#include "src/pmpi/process/next_function.hpp"

#include <dlfcn.h>

#include <cerrno>

#include "src/pmpi/host/loaded_modules.hpp"

namespace redscope::pmpi {

namespace {

void* find_later_definition(const char* symbol) {
  // Before glibc 2.36, dlsym gives this function's oldest version, which has another layout.
  const bool has_old_version = std::string_view(symbol) == "pthread_cond_timedwait";
  void* found = has_old_version ? dlvsym(RTLD_NEXT, symbol, "GLIBC_2.3.2") : nullptr;
  if (found == nullptr) found = dlsym(RTLD_NEXT, symbol);
  if (found == nullptr) dlerror();  // or the program would find our error
  return found;
}

}  // namespace

void* find_next_function(const char* symbol) {
  const int error = errno;
  void* found = find_later_definition(symbol);
  // The C library comes first if only a library of the program's is linked with the interposer.
  if (found == nullptr) found = dlsym(RTLD_DEFAULT, symbol);
  errno = error;
  return found;
}

void* find_function_anywhere(const char* symbol, const char* library) {
  if (void* const next = find_later_definition(symbol)) return next;
  const int error = errno;
  const std::vector<void*> loaded = other_definitions(symbol);
  // The handle is never closed, so the function stays.
  const std::string path = loaded.empty() ? "" : frame_at(loaded.front()).module;
  const char* const file = loaded.empty() ? library : path.c_str();
  void* const handle = file == nullptr ? nullptr : dlopen(file, RTLD_LAZY);
  void* const found = handle == nullptr ? nullptr : dlsym(handle, symbol);
  dlerror();
  errno = error;
  return found;
}

}  // namespace redscope::pmpi
