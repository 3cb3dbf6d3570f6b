// On one rank a program may skip a reduction, and must still see what that would have given.

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "src/compiler/runtime/arithmetic.hpp"
#include "src/compiler/runtime/memory.hpp"

namespace redscope::compiled {
namespace {

/// Returns false if there is no total of that size.
bool round_in_place(std::byte* place, std::size_t bytes) {
  const Address address = memory::address_of(place);
  if (!memory::may_have(place, 1) || memory::entry_at(address, bytes).tag == 0) return false;
  const double value = memory::load(place, bytes);
  const double residual = redscope_compile_find(address, value, bytes);
  if (!is_sum(residual)) return false;
  const Total total = rounded(value, residual, kIsExact | (bytes == sizeof(float) ? kOfFloats : 0));
  if (bits_of(total[0]) == bits_of(value)) return true;
  const std::uint64_t wide = stored_bits(total[0], bytes);
  const auto narrow = static_cast<std::uint32_t>(wide);
  std::memcpy(place, bytes == sizeof wide ? static_cast<const void*>(&wide) : &narrow, bytes);
  redscope_compile_keep(address, total[0], total[1], bytes, kRounded);
  return true;
}

/// Past an array's end, an old entry may stand for memory that is gone.
bool starts_missing_page(std::byte* place) {
  unsigned char ignored = 0;
  return memory::address_of(place) % static_cast<Address>(getpagesize()) == 0 &&
         mincore(place, 1, &ignored) != 0;
}

}  // namespace

void redscope_compile_round(void* first, std::size_t count, std::size_t is_guess) {
  if (redscope_compile_flags.has_layouts == 0) return;
  for (const std::size_t bytes : {sizeof(double), sizeof(float)}) {
    for (std::size_t i = 0; i < count; ++i) {
      std::byte* const place = static_cast<std::byte*>(first) + i * bytes;
      const bool is_total =
          (is_guess == 0 || !starts_missing_page(place)) && round_in_place(place, bytes);
      if (!is_total && is_guess != 0) break;
    }
  }
}

}  // namespace redscope::compiled
