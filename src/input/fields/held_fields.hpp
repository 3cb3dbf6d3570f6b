#pragma once

#include <map>
#include <memory>

#include "src/input/fields/held_array.hpp"

namespace redscope {

/// Which tuples of an array stand at each place of a variable. A point on the edge between pieces
/// has several copies, and a place that no piece covers has none.
class Places {
 public:
  /// The place of a tuple that is left out, such as a ghost.
  static constexpr std::uint32_t kNowhere = UINT32_MAX;

  /// Each tuple at its own place.
  explicit Places(Shape64 shape) : shape_(std::move(shape)) {}

  /// Copies come in the order of their tuples. `ties`, if there are any, tell them apart.
  Places(Shape64 shape, const std::vector<std::uint32_t>& place_of_tuple,
         std::vector<std::uint32_t> ties = {});

  /// The first tuple at every place.
  static Places repeating(Shape64 shape);

  [[nodiscard]] const Shape64& shape() const { return shape_; }
  [[nodiscard]] std::size_t count() const { return element_count(shape_); }
  [[nodiscard]] bool is_plain() const { return starts_.empty(); }
  [[nodiscard]] bool has_copies() const { return has_copies_; }
  [[nodiscard]] std::size_t copies(std::size_t place) const {
    return is_plain() ? 1 : starts_[place + 1] - starts_[place];
  }
  [[nodiscard]] std::size_t tuple(std::size_t place, std::size_t copy = 0) const {
    return is_plain() ? place : tuples_[starts_[place] + copy];
  }
  [[nodiscard]] std::uint32_t tie(std::size_t tuple) const {
    return ties_.empty() ? 0 : ties_[tuple];
  }

 private:
  Shape64 shape_;
  std::vector<std::uint32_t> starts_;  // of each place in `tuples_`
  std::vector<std::uint32_t> tuples_;
  std::vector<std::uint32_t> ties_;
  bool has_copies_ = false;
};

/// Variables that are held in memory. A place shows its first copy. After `match`, it shows the
/// copy that differs most between the two files, so that no difference hides behind another copy.
class HeldFields : public FieldFile {
 public:
  /// Without `places`, the tuples are a list. A name that is taken gets a number.
  void add(HeldArray array, std::shared_ptr<const Places> places, bool is_secondary,
           std::vector<std::string> notes = {});

  [[nodiscard]] const std::vector<FieldVariable>& variables() const final { return variables_; }
  [[nodiscard]] std::vector<FieldBox> boxes(std::size_t variable) const final;
  void read(std::size_t variable, const FieldBox& box, std::span<double> values) final;
  std::uint64_t digest(std::size_t variable) override;
  std::string match(std::size_t variable, FieldFile& reference, std::size_t its_variable) override;
  [[nodiscard]] std::vector<std::string> notes(std::size_t variable) const final {
    return held_[variable].notes;
  }

 protected:
  [[nodiscard]] const std::shared_ptr<const Places>& places_of(std::size_t variable) const {
    return held_[variable].places;
  }
  void place(std::size_t variable, std::shared_ptr<const Places> places);
  [[nodiscard]] const HeldArray& array_of(std::size_t variable) const {
    return held_[variable].array;
  }

 private:
  struct Held {
    HeldArray array;
    std::shared_ptr<const Places> places;
    std::vector<std::string> notes;
    /// What `match` chose in place of the first copy, by the element's index.
    std::vector<std::pair<std::uint64_t, double>> chosen = {};

    /// The elements from `first` on, as if the variable had one index.
    void read(std::uint64_t first, std::span<double> row) const;

    /// In the order of their ties, and then of their values.
    void copies_of(std::size_t place, std::size_t component, std::vector<double>& values) const;
  };

  std::vector<FieldVariable> variables_;
  std::vector<Held> held_;
  std::map<std::string, std::size_t> uses_of_name_;
};

}  // namespace redscope
