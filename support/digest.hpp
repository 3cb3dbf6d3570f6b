#pragma once

#include <cstdint>
#include <string_view>

namespace redscope {

/// Tells sequences of numbers apart. Stored site ids and traces depend on it, so it never changes.
class Digest {
 public:
  template <class... Numbers>
  Digest& add(Numbers... numbers) {
    (mix(static_cast<std::uint64_t>(numbers)), ...);
    return *this;
  }

  Digest& add_text(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return add(text.size());
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  void mix(std::uint64_t number) {
    state_ = (state_ ^ number) * 0x9e3779b97f4a7c15;
    state_ = (state_ ^ state_ >> 32) * 0xd6e8feb86659fd93;
    state_ ^= state_ >> 29;
  }

  std::uint64_t state_ = 1;
};

}  // namespace redscope
