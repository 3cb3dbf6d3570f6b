#include "src/compiler/trace_runtime/parts.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace redscope::traced {

struct Parts {
  static constexpr std::array kKinds{StatementKind::copies,   StatementKind::sets,
                                     StatementKind::receives, StatementKind::contributes,
                                     StatementKind::gets_sum, StatementKind::gets_extreme};

  static constexpr std::size_t kLongestEnding = 40;

  /// The lines go in `text`.
  Parts(std::string_view line, char* text) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const StatementKind kind = kKinds[i / 2];
      const char type = i % 2 == 0 ? 'd' : 'f';
      const bool is_of_reduction = i / 2 > 2;
      char* const own = text;
      const auto append = [&](std::string_view more) { text += more.copy(text, more.size()); };
      append(line);
      own[0] = static_cast<char>(kind);
      own[1] = type;
      if (kind == StatementKind::copies && line[0] == own[0]) own[line.rfind('\t') + 2] = type;
      if (is_of_reduction) append("visit element reductions ");
      if (kind == StatementKind::receives || kind == StatementKind::contributes)
        append(type == 'd' ? "\tmd" : "\tmf");
      all[i].line = own;
      ++text;
    }
  }

  std::array<Part, 2 * kKinds.size()> all;
};

Part& part_of(Record& whole, const char* line, StatementKind kind, std::size_t bytes) {
  const std::atomic_ref parts(whole.parts);
  if (parts.load() == nullptr) {
    const std::size_t room = 2 * Parts::kKinds.size() * (std::strlen(line) + Parts::kLongestEnding);
    auto* const memory = static_cast<char*>(reserve(sizeof(Parts) + room));
    if (memory == nullptr) std::abort();
    Parts* none = nullptr;
    parts.compare_exchange_strong(none, new (memory) Parts(line, memory + sizeof(Parts)));
  }
  const auto place =
      static_cast<std::size_t>(std::ranges::find(Parts::kKinds, kind) - Parts::kKinds.begin());
  return parts.load()->all[2 * place + (bytes == sizeof(float) ? 1 : 0)];
}

std::uint64_t bits_at(const void* first, std::size_t offset, std::size_t bytes) {
  const std::byte* const place = static_cast<const std::byte*>(first) + offset;
  if (bytes == sizeof(float)) {
    std::uint32_t bits = 0;
    return std::memcpy(&bits, place, sizeof bits), bits;
  }
  std::uint64_t bits = 0;
  return std::memcpy(&bits, place, sizeof bits), bits;
}

std::uint64_t* trace_value(Part& part, std::uint64_t bits, Address address,
                           std::initializer_list<std::uint64_t> words) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const slots = reinterpret_cast<std::uint64_t*>(
      compiled::redscope_compile_trace(&part.record, part.line, bits, address));
  if (slots == nullptr) return nullptr;
  std::ranges::copy(words, slots);
  compiled::redscope_compile_trace_operands();
  return slots;
}

void forget_writers(const void* first, std::size_t bytes) {
  const auto start = reinterpret_cast<Address>(first);
  for (Address at = start; is_on() && at < start + bytes; at += sizeof(float)) {
    for (const bool is_float : {false, true}) {
      Shadow& shadow = process.shadow_of(at, is_float);
      if (shadow.stamp != Stamp::kNever) shadow.stamp = Stamp::kUntraced;
    }
  }
}

}  // namespace redscope::traced
