#include "experiments/study/checkpoint.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/user_error.hpp"
#include "support/whole_file.hpp"

namespace redscope::study {
namespace {

constexpr const char* kKind = "study-checkpoint";

}  // namespace

Checkpoint::Checkpoint(std::string path, const RunRecord& run)
    : path_(std::move(path)), document_(std::make_unique<Json>(new_document(kKind, run))) {
  if (path_.empty()) return;
  require_writable(path_);
  if (std::filesystem::exists(path_)) *document_ = read_document(path_);
  if ((*document_)["kind"] != kKind) {
    throw UserError(
        fmt::format("{} is no checkpoint, and would be lost; choose another name", path_));
  }
}

Checkpoint::~Checkpoint() = default;

Sampled Checkpoint::load(const std::string& key) const {
  const Json saved = document_->value("measurements", Json::object());
  if (!saved.contains(key)) return {};
  try {
    Sampled sampled{saved[key].at("trials"), {}};
    for (const Family family : kFamilies) {
      std::uint64_t counted = 0;
      for (const Json& result : saved[key].at(std::string(name(family)))) {
        sampled.tallies[family].results[bits(result.at(0))] += {result.at(1), result.at(2)};
        counted += result[1].get<std::uint64_t>();
      }
      if (counted != 0 && counted != sampled.trials) throw UserError("its counts do not add up");
    }
    return sampled;
  } catch (const std::exception& error) {
    throw UserError(
        fmt::format("{} is damaged ({:.100}); remove it to start again", path_, error.what()));
  }
}

void Checkpoint::save(const std::string& key, const Sampled& sampled) {
  if (path_.empty()) return;
  Json& saved = (*document_)["measurements"][key] = {{"trials", sampled.trials}};
  for (const Family family : kFamilies) {
    Json& results = saved[std::string(name(family))] = Json::array();
    for (const auto& [value, seen] : sampled.tallies[family].results) {
      results.push_back({std::bit_cast<double>(value), seen.count, seen.first_trial});
    }
  }
  write_whole_file(path_, document_->dump());
}

}  // namespace redscope::study
