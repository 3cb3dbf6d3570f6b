// Large blocks ask for huge pages, as NumPy's do. Filling a new block of small pages costs several
// times more in page faults than reading a file into it.

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

void* operator new(std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* const block = std::malloc(bytes == 0 ? 1 : bytes);
  if (block == nullptr) throw std::bad_alloc();
  // It is only advice, so a failure does not matter.
  if (void* first = block; bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, first, bytes))
    madvise(first, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }

void operator delete(void* block, std::size_t) noexcept { std::free(block); }
