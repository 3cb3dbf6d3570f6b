#include "support/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/secrets.hpp"
#include "support/upgrade.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

constexpr std::string_view kFormat = "redscope/1";

/// Copying and printing a document recurse, so depth is limited; a revealed tree is the deepest.
constexpr int kDeepestNesting = 10'000;

std::string whole_text(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb"), std::fclose);
  if (!file) throw UserError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  std::string text;
  std::array<char, 65'536> buffer;
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    text.append(buffer.data(), size);
    // A stream with no "{" near its start is no document, and may never end.
    if (text.find('{') > buffer.size()) break;
  }
  return text;
}

/// The parser's callback could tell the depth, but makes it quadratic in the length of a list.
bool is_nested_too_deeply(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= kDeepestNesting; ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      is_in_string = !is_in_string;
    else if (!is_in_string && (text[at] == '[' || text[at] == '{'))
      ++depth;
    else if (!is_in_string && (text[at] == ']' || text[at] == '}'))
      --depth;
  }
  return depth > kDeepestNesting;
}

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool is_plain(const Json& json) { return json.is_primitive() && !json.is_binary(); }

/// A record of plain values, a list of numbers, or a row of both.
bool takes_one_line(const Json& json) {
  const auto is_flat = [&](const Json& item) {
    return is_plain(item) ||
           (json.is_array() && item.is_array() && std::all_of(item.begin(), item.end(), is_plain));
  };
  const auto is_number = [](const Json& item) { return item.is_number(); };
  return std::all_of(json.begin(), json.end(), is_flat) &&
         (!json.is_array() || json.empty() || std::any_of(json.begin(), json.end(), is_number));
}

/// With a record to a line, a change shows as one line in version control.
void append_indented(std::string& text, const Json& json, std::size_t depth) {
  if (json.is_binary()) {
    text.append(json.get_binary().begin(), json.get_binary().end());
  } else if (takes_one_line(json)) {
    text += dumped(json);
  } else {
    text += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
      text.append(item == json.begin() ? "\n" : ",\n").append(depth + 1, ' ');
      if (json.is_object()) text += dumped(item.key()) + ": ";
      append_indented(text, *item, depth + 1);
    }
    text.append("\n").append(depth, ' ');
    text += json.is_object() ? '}' : ']';
  }
}

}  // namespace

std::string_view version() { return REDSCOPE_VERSION; }

void map_command(Mapping& json, std::string_view key, std::vector<std::string>& words) {
  if (json.is_reading()) return json(key, words);
  json.derived(key, without_secrets(words));
}

void map_header(Mapping& json, Result& result) {
  json.derived("format", std::string(kFormat));
  json("kind", result.kind);
  Mapping run = json.member("run");
  run("version", result.run.version);
  map_command(run, "arguments", result.run.arguments);
  run("seed", result.run.seed);
  run("ranks", result.run.ranks);
  run("mpi_library", result.run.mpi_library);
}

Document::Document() : json_(std::make_shared<Json>()) {}

Document Document::read(const std::string& path) {
  const auto refuse = [&](std::string_view cause) {
    return UserError(fmt::format("{} is not a redscope result: {:.200}", path, cause));
  };
  const std::string text = whole_text(path);
  if (is_nested_too_deeply(text)) throw refuse("it is nested too deeply");
  Document document;
  Json& json = *document.json_;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    throw refuse(error.what());
  }
  if (!json.contains("format") || !json.contains("kind") || !json["kind"].is_string()) {
    throw refuse("it lacks \"format\" or \"kind\"; save one with --json FILE");
  }
  if (json["format"] != kFormat) {
    throw UserError(fmt::format("{} has the format {:.40}, and redscope {} reads \"{}\"", path,
                                json["format"].dump(), version(), kFormat));
  }
  upgrade(json);
  return document;
}

Document Document::from_bytes(const std::vector<std::uint8_t>& bytes) {
  Document document;
  *document.json_ = Json::from_cbor(bytes);
  return document;
}

std::string Document::kind() const { return json_->at("kind"); }
std::string Document::text() const {
  std::string text;
  append_indented(text, *json_, 0);
  text += '\n';
  return text;
}

std::string Document::one_line() const { return dumped(*json_); }
std::vector<std::uint8_t> Document::bytes() const { return Json::to_cbor(*json_); }

std::string valid_utf8(std::string_view text) { return Json::parse(dumped(text)); }

}  // namespace redscope
