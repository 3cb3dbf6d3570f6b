#pragma once

#include <atomic>

namespace redscope::pmpi {

/// The C library's definition, or that of a tool before it. It leaves errno alone.
void* find_next_function(const char* symbol);

/// The next definition, or null. It also looks among the libraries that were loaded privately, and
/// then loads `library` unless that is null. A program that is linked with the interposer may lack
/// it.
void* find_function_anywhere(const char* symbol, const char* library);

/// A function of another library, which the interposer wraps. It works before any constructor.
template <class Function>
class NextFunction {
 public:
  /// One of the C library's.
  constexpr explicit NextFunction(const char* symbol) : symbol_(symbol) {}

  constexpr NextFunction(const char* symbol, const char* library)
      : symbol_(symbol), library_(library), may_be_private_(true) {}

  Function* get() {
    void* const address = address_.load(std::memory_order_relaxed);
    return reinterpret_cast<Function*>(address != nullptr ? address : find());
  }

 private:
  [[gnu::cold, gnu::noinline]] void* find() {
    return address_ = may_be_private_ ? find_function_anywhere(symbol_, library_)
                                      : find_next_function(symbol_);
  }

  const char* symbol_;
  const char* library_ = nullptr;
  bool may_be_private_ = false;
  std::atomic<void*> address_ = nullptr;
};

}  // namespace redscope::pmpi
