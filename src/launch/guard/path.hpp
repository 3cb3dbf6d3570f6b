#pragma once

#include <array>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace redscope::guard {

/// A path on the stack. The guard runs in signal handlers, after vfork and inside malloc, so it
/// allocates nothing.
class Path {
 public:
  Path() { text_[0] = '\0'; }
  explicit Path(std::string_view text) { assign(text); }
  Path(const Path&) = delete;
  Path& operator=(const Path&) = delete;
  ~Path() = default;

  Path& assign(std::string_view text) {
    size_ = 0;
    return append(text);
  }

  Path& append(std::string_view text) {
    if (size_ + text.size() >= text_.size()) {
      is_too_long_ = true;
      text = {};
    }
    if (!text.empty()) std::memmove(&text_[size_], text.data(), text.size());
    cut(size_ + text.size());
    return *this;
  }

  Path& append(std::uint64_t number) {
    std::array<char, 20> digits{};
    return append({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }

  void cut(std::size_t size) {
    size_ = size;
    text_[size] = '\0';
  }

  /// Has a system call fill it, which takes a buffer and its size and returns a length or -1.
  bool fill(auto call) {
    const long length = call(text_.data(), text_.size() - 1);
    cut(length < 0 ? 0 : static_cast<std::size_t>(length));
    return length >= 0;
  }

  [[nodiscard]] std::string_view view() const { return {text_.data(), size_}; }
  [[nodiscard]] const char* c_str() const { return size_ == 0 ? "/" : text_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_too_long() const { return is_too_long_; }

 private:
  std::array<char, PATH_MAX> text_;
  std::size_t size_ = 0;
  bool is_too_long_ = false;
};

// These take absolute paths without "." and "..". The root is the empty path.

inline std::string_view first(std::string_view text, std::size_t size) {
  return {text.data(), size < text.size() ? size : text.size()};
}

inline std::string_view after(std::string_view text, std::size_t size) {
  text.remove_prefix(first(text, size).size());
  return text;
}

inline std::string_view parent_of(std::string_view path) { return first(path, path.rfind('/')); }

inline bool is_within(std::string_view path, std::string_view folder) {
  return first(path, folder.size()) == folder &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace redscope::guard
