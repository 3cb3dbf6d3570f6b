#include "reducers/mpi/call.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace redscope {

void ReceivedPart::deliver(const Call& call, const std::byte* results, std::size_t at,
                           std::size_t length) const {
  const std::size_t begin = std::max(first, at);
  const std::size_t end = std::min(first + count, at + length);
  const std::size_t size = call.element_bytes();
  if (begin >= end) return;
  std::memcpy(call.output + (begin - first) * size, results + (begin - at) * size,
              (end - begin) * size);
}

const char* argument_error(const Call& call, std::size_t rank, std::size_t ranks) {
  const auto& [collective, join, input, count, output, output_count, root, shares] = call;
  // A negative count has wrapped round to 2^63 or more, and no rank holds 2^48 elements.
  if (count > (std::size_t{1} << 48)) return "the count is negative or impossibly large";
  if (count > 0 && input == nullptr) return "the input is null";
  if (root < 0 || static_cast<std::size_t>(root) >= ranks)
    return "the root is not one of the ranks";
  if (collective == Collective::reduce_scatter &&
      (shares.size() != ranks || *std::min_element(shares.begin(), shares.end()) < 0 ||
       total_of_shares(shares) != count)) {
    return "the shares must be one for each rank, not negative, and add up to the input's length";
  }
  const std::size_t received = ReceivedPart(call, rank, ranks).count;
  if (received == 0) return nullptr;
  if (output == nullptr || output_count < received)
    return "the output is null, too short or of another type";
  const std::less<const std::byte*> below;
  if (output != input && below(output, input + call.bytes()) &&
      below(input, output + received * call.element_bytes())) {
    return "the input and the output overlap without being the same";
  }
  return nullptr;
}

}  // namespace redscope
