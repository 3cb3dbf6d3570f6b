#include "src/pmpi/host/soft_error.hpp"

#include <fmt/core.h>

#include <cfloat>

#include "reducers/numbers/bit_flip.hpp"
#include "src/pmpi/host/messages.hpp"

namespace redscope::pmpi {
namespace {

/// Changes each float or double by a quarter or more.
void flip_leading_bits(std::byte* elements, std::size_t count, const Join& join) {
  if (!join.floats) return;
  const std::size_t bytes = join.element_bytes / (is_complex(join.floats->type) ? 2 : 1);
  const int digits = bytes == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
  for (std::size_t at = 0; at < count * join.element_bytes; at += bytes)
    flip_bit(elements + at, bytes, static_cast<std::size_t>(digits - 2));
}

}  // namespace

SoftError::SoftError(const InterposerSettings& settings, std::size_t rank, std::size_t ranks)
    : settings_(settings),
      random_({settings.seed, Purpose::fault}),
      rank_(random_.below(ranks)),
      is_on_this_rank_(!settings.flip.empty() && rank == rank_) {}

bool SoftError::is_due(const char* target) {
  return is_on_this_rank_ && settings_.flip == target && ++calls_ == settings_.flip_call;
}

const std::byte* SoftError::maybe_flipped_operands(const Call& call) {
  if (!is_due("operand")) return call.input;
  operands_.assign(call.input, call.input + call.bytes());
  flip_in(operands_.data(), call.count, *call.join);
  return operands_.data();
}

void SoftError::maybe_flip_results(const Call& call, const ReceivedPart& received) {
  if (settings_.flip == kEveryResult) flip_leading_bits(call.output, received.count, *call.join);
  if (received.count > 0 && is_due("result")) flip_in(call.output, received.count, *call.join);
}

void SoftError::flip_in(std::byte* elements, std::size_t count, const Join& join) {
  // Bits are numbered within one real number, or else within the whole element.
  const std::size_t bytes =
      join.element_bytes / (join.floats && is_complex(join.floats->type) ? 2 : 1);
  const std::size_t offset = bytes * random_.below(count * join.element_bytes / bytes);
  const std::size_t bit =
      settings_.flip_bit == kAnyBit ? random_.below(8 * bytes) : settings_.flip_bit % (8 * bytes);
  flip_bit(elements + offset, bytes, bit);
  flip_ = {true, offset / join.element_bytes, bit};
  // Say so at once, since the program may not survive the flip.
  say(fmt::format("flipped bit {} of {} {} in call {} on rank {}", bit, settings_.flip,
                  flip_.element, settings_.flip_call, rank_));
}

}  // namespace redscope::pmpi
