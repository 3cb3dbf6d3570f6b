#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/field_gap.hpp"
#include "analysis/compare/resumption.hpp"

namespace redscope {

/// Something that may differ between a run and the reference run.
struct Spot {
  enum class Kind : std::uint8_t {
    number,         ///< the key is its place among the reference's numbers
    missing_line,   ///< the key is the reference's line
    extra_line,     ///< the key is the skeleton; the text is how many there are
    swapped_lines,  ///< the key is the later of two lines that changed places
    data,           ///< the key is the place among the reference's variables and binary files
    extra_data,     ///< the key is a digest of the name
    ending,
  };

  Kind kind = Kind::ending;
  std::uint64_t key = 0;

  auto operator<=>(const Spot&) const = default;
};

/// A line, a file or a variable that the reference run lacks.
struct ExtraOutput {
  std::string source;
  std::string text;
  std::size_t before_line = 0;  ///< the reference's line that the last such line stands before
};

inline void map_value(Mapping& json, ExtraOutput& extra) { json.as_list(extra.source, extra.text); }

/// The lines of a stream or file that come before the steps which it shares with a restart.
struct TextHead {
  std::string source;
  std::size_t end = 0;            ///< the reference's first line after them
  bool has_first_launch = false;  ///< else the restart has only its set-up there
};

/// What a run has wherever it differs from the reference run, as a text for each spot.
class Reading {
 public:
  /// Spots must come in rising order.
  void add(Spot spot, std::string_view text);

  [[nodiscard]] std::optional<std::string_view> at(Spot spot) const;
  [[nodiscard]] std::vector<Spot> spots() const;

  std::map<std::uint64_t, FieldGap> fields;     ///< by key, of every variable that was compared
  std::map<std::uint64_t, ExtraOutput> extras;  ///< by key

  // Only `explain` has these, and they are not saved.
  Restart restart;
  std::vector<TextHead> heads;

  friend void map_value(Mapping& json, Reading& reading);

 private:
  // 16 bytes, since there may be millions.
  struct Entry {
    std::uint64_t key;
    std::uint32_t text;
    Spot::Kind kind;

    [[nodiscard]] Spot spot() const { return {kind, key}; }
  };

  std::vector<Entry> entries_;
  std::string texts_;  // each ends in a null
};

}  // namespace redscope
