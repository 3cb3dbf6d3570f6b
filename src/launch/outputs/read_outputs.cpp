#include "src/launch/outputs/read_outputs.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/compare/printed_number.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/fields/raw_arrays.hpp"
#include "src/launch/outputs/joined_fields.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// Open MPI's own lines on standard error start with the node and the process id.
constexpr const char* kLinesOfOthers = R"(^\[[^] ]+:[0-9]+\] |^redscope: )";

/// Nothing if it is binary, or gzip that is damaged. A text that is too long is cut just past the
/// limit.
std::optional<std::string> unpacked_text(const std::filesystem::path& path, std::uint64_t offset) {
  ByteSource bytes(path, offset);
  try {
    if (starts_as_binary(bytes)) return std::nullopt;
    return bytes.take_rest(kMostTextBytes + 1);
  } catch (const UserError&) {
    if (!bytes.is_gzip()) throw;
    return std::nullopt;
  }
}

/// Drops a byte-order mark, and ends each line in LF. A lone CR ends a line too, or a pattern that
/// leaves out a progress meter would take with it the answer that is printed over it.
void unify_lines(std::string& text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (!contains(text, '\r')) return;
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
}

/// The ranks' texts one after the other. The lines with which all start come once: a header, or
/// the whole of a result that every rank writes.
std::string joined_text(std::vector<std::string> texts) {
  if (texts.size() == 1) return std::move(texts[0]);
  std::string_view shared = texts[0];
  for (std::string& text : texts) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    shared = std::string_view(texts[0]).substr(0, &text == &texts[0] ? text.size() : shared.size());
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(shared, text).in1 - shared.begin());
    shared = shared.substr(0, shared.substr(0, same).rfind('\n') + 1);
  }
  std::string whole(shared);
  for (const std::string& text : texts) whole.append(text, shared.size());
  return whole;
}

class OutputReader {
 public:
  OutputReader(const RunOutput& run, const Selection& selection, const Outputs* reference)
      : run_(run), selection_(selection), outputs_{run.ending} {
    if (reference == nullptr) return;
    for (const TextSource& source : reference->text.sources())
      has_commas_[source.name] = source.has_decimal_commas;
    for (const DataFile& file : reference->data) {
      if (file.open == nullptr) by_bytes_.insert(file.name);
    }
  }

  void add(const PairedFile& file, const Patterns& ignored, bool is_titled) {
    std::vector<std::string> paths;
    for (const WrittenFile& part : file.parts) paths.push_back(run_.folder / part.copy);
    const bool is_read = file.has_partner && !by_bytes_.contains(file.name);
    // What the reference has as text is text here too, whatever could be made of it.
    if (is_read && !has_commas_.contains(file.name) && is_field_file(paths[0], selection_.raw)) {
      const std::vector<std::string> whole = with_pieces(file, paths);
      if (has_readable_fields(file, whole))
        return outputs_.data.push_back({file.name, whole, opener_of_fields(selection_.raw)});
      paths = whole;
    }
    // The pieces that a parallel file names are compared with it, or not at all.
    const bool may_be_text = is_read && paths.size() == file.parts.size();
    if (std::optional<std::string> text = may_be_text ? text_of(file) : std::nullopt) {
      text_bytes_ += text->size() + file.name.size() + kTitleBytes;
      return outputs_.text.add({file.name, takes_commas(file.name, *text)}, *text, ignored,
                               is_titled);
    }
    const std::uint64_t offset = paths.size() == 1 ? file.parts[0].appended_at.value_or(0) : 0;
    outputs_.data.push_back({file.name, paths, nullptr, digest_of_bytes(paths, offset)});
  }

  Outputs take() { return std::move(outputs_); }

 private:
  static constexpr std::size_t kTitleBytes = 16;

  [[nodiscard]] std::vector<std::string> with_pieces(const PairedFile& file,
                                                     std::vector<std::string> paths) const {
    if (paths.size() > 1) return paths;
    for (const WrittenFile& piece : finder_.pieces_of(file.parts[0]))
      paths.push_back(run_.folder / piece.copy);
    return paths;
  }

  /// One that the user did not ask for by name is compared as text or by its bytes if it cannot be
  /// read.
  [[nodiscard]] bool has_readable_fields(const PairedFile& file,
                                         const std::vector<std::string>& paths) const {
    if (!selection_.has_all_files && file.parts.size() == 1) return true;
    try {
      opener_of_fields(selection_.raw)(paths);
      return true;
    } catch (const MisreadError&) {
      throw;
    } catch (const UserError&) {
      return false;
    }
  }

  /// Empty if it is binary, or if it is too long and the user did not ask for it by name.
  [[nodiscard]] std::optional<std::string> text_of(const PairedFile& file) const {
    const bool may_give_up = selection_.has_all_files && file.name != kStdout;
    std::vector<std::string> texts;
    std::uint64_t bytes = text_bytes_;
    for (const WrittenFile& part : file.parts) {
      const std::filesystem::path path = run_.folder / part.copy;
      const std::uint64_t offset = part.appended_at.value_or(0);
      if (may_give_up && bytes + file_size(path) - offset > kMostTextBytes) return std::nullopt;
      std::optional<std::string> whole = unpacked_text(path, offset);
      if (!whole || (may_give_up && (bytes += whole->size()) > kMostTextBytes)) return std::nullopt;
      std::string& text = texts.emplace_back(std::move(*whole));
      if (contains(text, '\0')) return std::nullopt;         // a text header before binary data
      if (text.size() <= kMostTextBytes) unify_lines(text);  // a longer one is cut, and refused
      if (!run_.ending.empty()) text.erase(text.rfind('\n') + 1);  // half a line may be lost
      run_.make_comparable(text);
    }
    return joined_text(std::move(texts));
  }

  [[nodiscard]] bool takes_commas(const std::string& name, std::string_view text) const {
    if (!selection_.decimal.empty()) return selection_.decimal == "comma";
    const auto known = has_commas_.find(name);
    return known == has_commas_.end() ? has_decimal_commas(text) : known->second;
  }

  const RunOutput& run_;
  const Selection& selection_;
  const PieceFinder finder_{run_};
  Outputs outputs_;
  std::map<std::string, bool> has_commas_;  // of the reference's texts
  std::set<std::string> by_bytes_;
  std::uint64_t text_bytes_ = 0;
};

}  // namespace

std::vector<PairedFile> paired_files(const SelectedFiles& selected, const NamesOfRun& run,
                                     const std::vector<std::string>& known) {
  std::vector<PairedFile> files;
  const std::set<std::string> partners(known.begin(), known.end());
  for (const auto& [form, names] : pair_names(run, known)) {
    PairedFile& file = files.emplace_back(PairedFile{form, {}, partners.contains(form)});
    for (const std::string& name : names) file.parts.push_back(selected.files.at(name));
  }
  return files;
}

std::vector<std::string> names_of(const Selection& selection, const RunOutput& run,
                                  const std::vector<PairedFile>& files) {
  std::vector<std::string> names;
  if (selection.has_stdout) names.emplace_back(kStdout);
  if (selection.has_stderr && file_size(run.standard_error()) > 0) names.emplace_back(kStderr);
  for (const PairedFile& file : files) names.push_back(file.name);
  return names;
}

std::vector<std::string> file_names_in(const Outputs& outputs) {
  std::vector<std::string> names;
  for (const TextSource& source : outputs.text.sources()) names.push_back(source.name);
  for (const DataFile& file : outputs.data) names.push_back(file.name);
  std::erase_if(names, [](const std::string& name) { return name == kStdout || name == kStderr; });
  return names;
}

Patterns lines_left_out(const std::string& source, const Selection& selection) {
  std::vector<std::string> patterns = selection.ignored;
  if (source == kStderr && selection.has_all_files) patterns.emplace_back(kLinesOfOthers);
  return Patterns(patterns);
}

Outputs read_outputs(const RunOutput& run, const std::vector<PairedFile>& files,
                     const Selection& selection, const Outputs* reference) {
  OutputReader reader(run, selection, reference);
  if (!selection.test.empty()) return reader.take();
  const Patterns ignored(selection.ignored);
  const auto stream = [](const char* name, const std::filesystem::path& path) {
    return PairedFile{name, {{name, "", absolute(path)}}};
  };
  const bool has_errors = selection.has_stderr && file_size(run.standard_error()) > 0;
  const bool is_titled = names_of(selection, run, files).size() > 1;
  // By default the lines of standard output keep their numbers, whatever else is written.
  if (selection.has_stdout)
    reader.add(stream(kStdout, run.standard_output()), ignored,
               is_titled && !selection.has_all_files);
  if (has_errors)
    reader.add(stream(kStderr, run.standard_error()), lines_left_out(kStderr, selection),
               is_titled);
  for (const PairedFile& file : files) reader.add(file, ignored, is_titled);
  return reader.take();
}

std::string digest_of_bytes(const std::vector<std::string>& paths, std::uint64_t offset) {
  constexpr std::uint64_t kBlockBytes = 1 << 20;
  Digest digest;
  std::string block;
  const auto add_block = [&] {
    digest.add(block.size());
    block.resize((block.size() + 7) / 8 * 8);
    for (std::size_t at = 0; at < block.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &block[at], 8);
      digest.add(word);
    }
    block.clear();
  };
  for (const std::string& path : paths) {
    for (std::string more;
         !(more = contents_of(path, offset, kBlockBytes - block.size())).empty();) {
      offset += more.size();
      block += more;
      if (block.size() == kBlockBytes) add_block();
    }
    offset = 0;
  }
  if (!block.empty()) add_block();
  return std::to_string(digest.value());
}

}  // namespace redscope
