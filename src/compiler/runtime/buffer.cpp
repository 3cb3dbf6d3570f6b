#include "src/compiler/runtime/buffer.hpp"

#include "reducers/exact/vector_sums.hpp"

namespace redscope::compiled {
namespace {

/// A chosen limit. Smaller batches do not earn the bins back.
constexpr std::size_t kLeastBatch = 256;

}  // namespace

std::span<const double> Buffer::terms(std::size_t count) const {
  return {reinterpret_cast<const double*>(this) + kBufferHeader, count};
}

Shadow& Buffer::open() {
  total = &slot(this);
  total->clear();
  bins = nullptr;
  return *total;
}

void Buffer::flush(std::size_t count) {
  if (count < kLeastBatch) return total->sum.add(terms(count));
  if (bins == nullptr) {
    bins = &bins_slot(this);
    bins->close();  // an exception may have left its last loop
  }
  const std::size_t done = vector_sums::add_batch(total->sum, *bins, terms(count));
  total->sum.add(terms(count).subspan(done));
}

void Buffer::close(std::size_t count) {
  if (bins == nullptr) return total->sum.add(terms(count));
  flush(count);
  bins->empty_into(total->sum);
}

}  // namespace redscope::compiled
