#include "analysis/compare/reading.hpp"

#include <algorithm>

namespace redscope {

void Reading::add(Spot spot, std::string_view text) {
  entries_.push_back({spot.key, static_cast<std::uint32_t>(texts_.size()), spot.kind});
  texts_.append(text) += '\0';
}

std::optional<std::string_view> Reading::at(Spot spot) const {
  const auto found = std::ranges::lower_bound(entries_, spot, {}, &Entry::spot);
  if (found == entries_.end() || found->spot() != spot) return std::nullopt;
  return &texts_[found->text];
}

std::vector<Spot> Reading::spots() const {
  std::vector<Spot> spots(entries_.size());
  std::ranges::transform(entries_, spots.begin(), &Entry::spot);
  return spots;
}

void map_value(Mapping& json, Reading& reading) {
  std::vector<std::array<std::uint64_t, 3>> entries;
  for (const auto& [key, text, kind] : reading.entries_)
    entries.push_back({key, text, static_cast<std::uint64_t>(kind)});
  json("entries", entries);
  json("texts", reading.texts_);
  json("fields", reading.fields);
  json("extras", reading.extras);
  if (!json.is_reading()) return;
  for (const auto& [key, text, kind] : entries) {
    json.require(text < reading.texts_.size(), "entries", "within the texts");
    reading.entries_.push_back(
        {key, static_cast<std::uint32_t>(text), static_cast<Spot::Kind>(kind)});
  }
}

}  // namespace redscope
