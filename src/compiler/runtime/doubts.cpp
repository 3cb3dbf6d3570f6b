#include "src/compiler/runtime/doubts.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <string_view>
#include <utility>

#include "src/compiler/runtime/abi.hpp"

namespace redscope::compiled {
namespace {

/// A chosen limit. The note shows fewer, and one is enough to warn.
constexpr std::size_t kMostDoubts = 64;
constexpr std::size_t kMostShown = 6;

using Text = std::array<char, 256>;

struct Noted {
  std::atomic<const char*> source;  ///< of `where`, by which a repeat is known
  std::atomic<bool> is_complete;
  Text where;
  Text reason;
  bool needs_reduction;
};

constinit std::array<Noted, kMostDoubts> doubts{};

/// Of a long path, the end says most.
void copy_end(std::string_view text, Text& to) {
  text.substr(text.size() - std::min(text.size(), to.size() - 1)).copy(to.data(), to.size() - 1);
}

bool is_repeat(const Noted& noted) {
  return std::any_of(std::as_const(doubts).data(), &noted, [&](const Noted& earlier) {
    return earlier.is_complete && earlier.where == noted.where;
  });
}

}  // namespace

void note_doubt(const Doubt& doubt) {
  for (Noted& noted : doubts) {
    const char* source = noted.source.load(std::memory_order_relaxed);
    if (source == nullptr && noted.source.compare_exchange_strong(source, doubt.where)) {
      copy_end(doubt.where, noted.where);
      copy_end(doubt.reason, noted.reason);
      noted.needs_reduction = doubt.needs_reduction;
      noted.is_complete = true;
      return;
    }
    if (source == doubt.where) return;
  }
}

void for_each_doubt(void* context, void (*visit)(void* context, const Doubt&)) {
  for (const Noted& noted : doubts) {
    if (noted.is_complete && !is_repeat(noted))
      visit(context, {noted.where.data(), noted.reason.data(), noted.needs_reduction});
  }
}

void print_doubts() {
  std::size_t count = 0;
  for_each_doubt(&count, [](void* context, const Doubt& doubt) {
    if (doubt.needs_reduction) return;
    const std::size_t before = (*static_cast<std::size_t*>(context))++;
    if (before == 0) std::fputs("redscope: results may still depend on the threads:\n", stderr);
    if (before < kMostShown)
      std::fprintf(stderr, "  %s%s%s\n", doubt.where, *doubt.where != 0 ? ": " : "", doubt.reason);
  });
  if (count > kMostShown) std::fprintf(stderr, "  and %zu more\n", count - kMostShown);
}

void redscope_compile_doubt(const char* where, const char* reason, std::size_t needs_reduction) {
  note_doubt({where, reason, needs_reduction != 0});
}

}  // namespace redscope::compiled
