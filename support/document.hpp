#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/mapping.hpp"

namespace redscope {

std::string_view version();

/// All that is needed to repeat a run.
struct RunRecord {
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  int ranks = 1;
  std::string mpi_library;
  std::string version{redscope::version()};
};

/// What every kind of result starts with. Its `map_value` calls `map_header` first.
struct Result {
  std::string kind;
  const char* program = "redscope";  ///< the one that makes this kind
  RunRecord run = {};
};

void map_header(Mapping& json, Result& result);

/// A command is saved without its secrets.
void map_command(Mapping& json, std::string_view key, std::vector<std::string>& words);

/// A struct as JSON, on its way to or from a file or a message.
class Document {
 public:
  /// Throws a UserError unless `path` ("-" for standard input) holds a result document. One of
  /// an earlier release is upgraded.
  static Document read(const std::string& path);
  static Document from_bytes(const std::vector<std::uint8_t>& bytes);

  template <class T>
  static Document of(const T& value) {
    Document document;
    Mapping json = Mapping::writing(*document.json_);
    map_value(json, const_cast<T&>(value));  // writing changes nothing
    return document;
  }

  /// Throws a UserError that names the first key that is missing or wrong.
  template <class T>
  [[nodiscard]] T as() const {
    T value;
    Mapping json = Mapping::reading(*json_);
    map_value(json, value);
    return value;
  }

  [[nodiscard]] std::string kind() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string one_line() const;
  [[nodiscard]] std::vector<std::uint8_t> bytes() const;  ///< CBOR

 private:
  Document();

  std::shared_ptr<Json> json_;
};

/// With U+FFFD for each byte that is not UTF-8, as a saved document has it.
std::string valid_utf8(std::string_view text);

}  // namespace redscope
