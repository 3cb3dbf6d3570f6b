#include "src/launch/captured_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "analysis/compare/printed_number.hpp"
#include "src/input/fields/open_fields.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

/// Opening it anew gives every run a redirected input from its start.
std::string own_input() {
  return fs::is_regular_file("/proc/self/fd/0") ? "/proc/self/fd/0" : "/dev/null";
}

bool is_binary(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](unsigned char byte) {
    return byte < ' ' && !contains("\a\b\t\n\v\f\r\x1b", static_cast<char>(byte));
  });
}

/// Drops a byte-order mark, and ends each line in LF. A lone CR ends a line too, or a pattern that
/// leaves out a progress meter would take with it the answer that is printed over it.
void unify_lines(std::string& text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
}

bool takes_commas(const std::string& name, std::string_view text, const Selection& selection,
                  const std::vector<TextSource>& known) {
  if (!selection.decimal.empty()) return selection.decimal == "comma";
  const auto source = std::ranges::find(known, name, &TextSource::name);
  return source == known.end() ? has_decimal_commas(text) : source->has_decimal_commas;
}

}  // namespace

CapturedRun::CapturedRun(const std::vector<std::string>& command, const Variables& variables,
                         const fs::path& folder, const fs::path& store, const std::string& input)
    : output(store / (input.empty() ? "output" : "test-output")),
      errors(store / (input.empty() ? "errors" : "test-errors")),
      in_(input.empty() ? own_input() : input, O_RDONLY),
      child_(command, {.variables = variables,
                       .streams = {in_.number, out_.number, err_.number},
                       .has_own_group = true,
                       .folder = folder}) {}

std::optional<std::string> CapturedRun::poll(double time_limit) {
  if (const std::optional<int> status = child_.wait_for(0.01))
    return *status == 0 ? "" : fmt::format("exit status {}", *status);
  if (seconds() < time_limit) return std::nullopt;
  child_.stop();
  return "no end within the time limit";
}

std::string CapturedRun::complaint() const {
  std::string text = contents_of(errors, 0, 1000);
  replace_all(text, "\n", " ");
  return text;
}

std::vector<WrittenFile> with_streams(const Selection& selection, const fs::path& output,
                                      const fs::path& errors,
                                      const std::vector<WrittenFile>& files) {
  std::vector<WrittenFile> all;
  if (selection.has_stdout) all.push_back({kStdout, output});
  if (selection.has_stderr) all.push_back({kStderr, errors});
  all.insert(all.end(), files.begin(), files.end());
  return all;
}

Outputs read_outputs(std::string ending, const std::vector<WrittenFile>& files,
                     const Selection& selection, const std::vector<TextSource>& known,
                     const fs::path& copy) {
  constexpr std::uint64_t kSniffedBytes = 1 << 16;
  Outputs outputs{std::move(ending)};
  const Patterns ignored(selection.ignored);
  for (const auto& [name, path, is_new, offset] : files) {
    if (is_field_file(path)) {
      outputs.data.push_back({name, path, open_fields});
    } else if (is_binary(contents_of(path, offset, kSniffedBytes))) {
      outputs.data.push_back({name, path, nullptr, digest_of_bytes(path, offset)});
    } else {
      std::string text = contents_of(path, offset, kMostTextBytes + 1);
      if (text.find('\0') != std::string::npos) {  // a text header before binary data
        outputs.data.push_back({name, path, nullptr, digest_of_bytes(path, offset)});
        continue;
      }
      if (text.size() <= kMostTextBytes) unify_lines(text);  // a longer one is cut, and refused
      if (!outputs.ending.empty()) text.erase(text.rfind('\n') + 1);  // half a line may be lost
      if (!copy.empty()) replace_all(text, copy.string(), fs::current_path().string());
      outputs.text.add({name, takes_commas(name, text, selection, known)}, text, ignored,
                       files.size() > 1);
    }
  }
  return outputs;
}

std::string digest_of_bytes(const fs::path& path, std::uint64_t offset) {
  constexpr std::uint64_t kBlockBytes = 1 << 20;
  Digest digest;
  for (std::string block; !(block = contents_of(path, offset, kBlockBytes)).empty();) {
    offset += block.size();
    digest.add(block.size());
    block.resize((block.size() + 7) / 8 * 8);
    for (std::size_t at = 0; at < block.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &block[at], 8);
      digest.add(word);
    }
  }
  return std::to_string(digest.value());
}

}  // namespace redscope
