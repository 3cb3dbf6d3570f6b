#include "src/pmpi/messages/totals.hpp"

#include <bit>
#include <cstring>
#include <span>

#include "src/pmpi/memory/datatype_layout.hpp"
#include "src/pmpi/memory/device_memory.hpp"

namespace redscope::pmpi {
namespace {

using compiled::Residual;

const std::byte* byte_at(std::int64_t address) {
  return reinterpret_cast<const std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Bytes that lie together both in memory and in the packed message.
struct Stretch {
  const std::byte* first;
  std::size_t bytes;
  std::uint64_t offset;  ///< in the message
};

/// The bytes that a buffer spans, with its gaps.
Stretch whole_span(const MessageBuffer& buffer) {
  const TypeMap& type = *buffer.type;
  const std::int64_t last = (buffer.count - 1) * type.extent;  // a type may step backwards
  return {byte_at(reinterpret_cast<std::int64_t>(buffer.address) + type.first_byte +
                  std::min<std::int64_t>(last, 0)),
          static_cast<std::size_t>(std::abs(last) + type.span), 0};
}

bool may_have_totals(const MessageBuffer& buffer) {
  if (buffer.runtime == nullptr || buffer.bytes() == 0) return false;
  // A sparse type may span the whole address space, and is quicker to walk than to ask about.
  constexpr std::size_t kSparsest = 256;
  const Stretch span = whole_span(buffer);
  return (buffer.type->is_known &&
          span.bytes / kSparsest > static_cast<std::size_t>(buffer.bytes())) ||
         buffer.runtime->may_have_sums(span.first, span.bytes);
}

/// Visits the longest stretches of the message's first `bytes`, in order.
template <class Visit>
void for_each_stretch(const MessageBuffer& buffer, std::int64_t bytes, Visit visit) {
  Stretch open{nullptr, 0, 0};
  auto extend = [&](std::int64_t address, std::int64_t length) {
    if (address != reinterpret_cast<std::int64_t>(open.first) + std::int64_t(open.bytes)) {
      if (open.bytes > 0) visit(open);
      open = {byte_at(address), 0, open.offset + open.bytes};
    }
    open.bytes += static_cast<std::size_t>(length);
  };
  buffer.type->walk(reinterpret_cast<std::int64_t>(buffer.address), buffer.count,
                    buffer.type->extent, bytes, extend);
  if (open.bytes > 0) visit(open);
}

/// Calls `visit(stretch, residual)` for each total, and returns false if one lies in no stretch.
template <class Visit>
bool for_each_total(const MessageBuffer& buffer, std::int64_t bytes, const Totals& totals,
                    Visit visit) {
  auto next = totals.residuals.begin();
  const auto end = totals.residuals.end();
  for_each_stretch(buffer, bytes, [&](const Stretch& stretch) {
    for (; next != end && next->offset >= stretch.offset &&
           next->offset + next->bytes <= stretch.offset + stretch.bytes;
         ++next)
      visit(stretch, *next);
  });
  return next == end;
}

/// These are added up, so that the processor can work on several at once.
std::uint64_t digest_of_total(const Stretch& stretch, const Residual& residual) {
  const std::byte* const total = stretch.first + (residual.offset - stretch.offset);
  std::uint64_t bits = 0;
  if (residual.bytes == sizeof(double)) {
    std::memcpy(&bits, total, sizeof(double));
  } else {
    std::memcpy(&bits, total, sizeof(float));
  }
  bits = (bits ^ bits >> 32 ^ (residual.offset + 1) * 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 29;
}

}  // namespace

bool Totals::matter() const {
  // By the bits, since comparing floats may trap or take a subnormal for zero.
  return is_incomplete || std::ranges::any_of(residuals, [](const Residual& residual) {
           return std::bit_cast<std::uint64_t>(residual.amount) << 1 != 0;
         });
}

void MessageBuffer::read(Totals& totals) const {
  totals.residuals.clear();
  totals.digest = 0;
  totals.is_incomplete = false;
  if (!may_have_totals(*this)) return;
  const std::byte* const first = whole_span(*this).first;
  if (Device::holding(first) || (may_be_unreadable && !is_readable(first))) return;
  struct Reading {
    Totals& totals;
    Stretch stretch;
  };
  const auto read_stretch = [&](const Stretch& stretch) {
    Reading reading{totals, stretch};
    runtime->for_each_residual(stretch.first, stretch.bytes, &reading,
                               [](void* context, const Residual& found) {
                                 auto& [all, within] = *static_cast<Reading*>(context);
                                 all.is_incomplete = all.residuals.size() == kMostTotals;
                                 if (all.is_incomplete) return;
                                 // Field by field: copying a whole struct that was just written
                                 // stalls the processor.
                                 Residual& residual = all.residuals.emplace_back();
                                 residual.offset = found.offset + within.offset;
                                 residual.bytes = found.bytes;
                                 residual.marks = found.marks;
                                 residual.amount = found.amount;
                                 all.digest += digest_of_total(within, residual);
                               });
  };
  if (!type->is_known) {
    read_stretch(whole_span(*this));
    totals = {.is_incomplete = totals.matter()};
    return;
  }
  for_each_stretch(*this, bytes(), read_stretch);
  if (!std::ranges::is_sorted(totals.residuals, {}, &Residual::offset))
    std::ranges::sort(totals.residuals, {}, &Residual::offset);
}

void MessageBuffer::forget(std::int64_t written) const {
  if (written == 0 || !((has_writers && type->is_known) || may_have_totals(*this))) return;
  const auto forget_stretch = [&](const Stretch& stretch) {
    runtime->forget(stretch.first, stretch.bytes);
  };
  if (!type->is_known) return forget_stretch(whole_span(*this));
  for_each_stretch(*this, written, forget_stretch);
}

void MessageBuffer::note_open_receive(bool is_open) const {
  if (runtime == nullptr || runtime->note_open_receive == nullptr || !type->is_known) return;
  for_each_stretch(*this, bytes(), [&](const Stretch& stretch) {
    runtime->note_open_receive(stretch.first, stretch.bytes, is_open);
  });
}

bool MessageBuffer::can_keep() const {
  if (runtime == nullptr || !type->is_known || bytes() == 0) return false;
  const std::byte* const first = whole_span(*this).first;
  return is_readable(first) && !Device::holding(first);
}

bool MessageBuffer::holds(const Totals& totals, std::int64_t written) const {
  if (!can_keep()) return false;
  std::uint64_t digest = 0;
  const auto add = [&](const Stretch& stretch, const Residual& residual) {
    digest += digest_of_total(stretch, residual);
  };
  return for_each_total(*this, written, totals, add) && digest == totals.digest;
}

void MessageBuffer::keep(const Totals& totals) const {
  for_each_total(*this, bytes(), totals, [&](const Stretch& stretch, const Residual& residual) {
    runtime->keep(displaced(stretch.first, -static_cast<std::ptrdiff_t>(stretch.offset)), residual);
  });
}

}  // namespace redscope::pmpi
