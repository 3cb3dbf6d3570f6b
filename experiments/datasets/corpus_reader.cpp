#include <fmt/core.h>

#include "experiments/datasets/datasets.hpp"
#include "experiments/datasets/records.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::size_t kMostDocumentsOrWords = std::size_t{1} << 24;  // a chosen limit

/// Until the whole file has been accepted, a word's repeats are one number with this bit set.
constexpr std::uint32_t kRepeats = std::uint32_t{1} << 31;

void spell_out_repeats(std::vector<std::uint32_t>& document) {
  std::size_t length = 0;
  for (const std::uint32_t item : document) length += item < kRepeats ? 1 : item - kRepeats;
  std::vector<std::uint32_t> words;
  words.reserve(length);
  for (const std::uint32_t item : document) {
    if (item < kRepeats) {
      words.push_back(item);
    } else {
      words.resize(words.size() + item - kRepeats, words.back());
    }
  }
  document = std::move(words);
}

}  // namespace

Corpus read_corpus(const std::string& path, const CorpusCheck& check) {
  ByteSource bytes(path);
  require_text(bytes, "UCI's bag-of-words format");
  LineReader lines(bytes);
  Records header(lines, ' ');
  const auto read_size = [&](const char* what, std::size_t most) {
    if (!header.next()) throw bytes.error(fmt::format("it ends before {}", what));
    header.require_fields(1, 1, what);
    return header.whole(header.fields()[0], 1, most, what);
  };
  Corpus corpus;
  const std::size_t documents = read_size("the number of documents", kMostDocumentsOrWords);
  corpus.words = read_size("the number of words", kMostDocumentsOrWords);
  const std::size_t declared = read_size("the number of entries", kMostTokens);

  std::size_t entries = 0;
  std::size_t tokens = 0;
  for (Records records(lines); records.next();) {
    if (++entries > declared) {
      throw records.error(fmt::format("there are more than the {} entries declared", declared));
    }
    records.require_fields(3, 3, "DOCUMENT WORD COUNT");
    const auto& fields = records.fields();
    const std::size_t number = records.whole(fields[0], 1, documents, "a document");
    const std::size_t word = records.whole(fields[1], 1, corpus.words, "a word") - 1;
    const std::size_t count = records.whole(fields[2], 1, kMostTokens, "a count");
    if (tokens += count; tokens > kMostTokens) {
      throw records.error(fmt::format("there are more than the limit of {} tokens", kMostTokens));
    }
    if (number > corpus.documents.size()) corpus.documents.resize(number);
    auto& document = corpus.documents[number - 1];
    document.push_back(static_cast<std::uint32_t>(word));
    if (count > 1) document.push_back(kRepeats + static_cast<std::uint32_t>(count - 1));
  }
  if (entries < declared) {
    throw bytes.error(fmt::format("it is cut short, after {} of {} entries", entries, declared));
  }
  if (check) check(documents, tokens);
  for (auto& document : corpus.documents) spell_out_repeats(document);
  corpus.documents.resize(documents);
  return corpus;
}

std::vector<std::string> read_vocabulary(const std::string& path, std::size_t words) {
  ByteSource bytes(path);
  require_text(bytes, "a word on each line");
  LineReader lines(bytes);
  std::vector<std::string> vocabulary;
  while (const auto line = lines.next()) vocabulary.emplace_back(trim(line->text));
  while (!vocabulary.empty() && vocabulary.back().empty()) vocabulary.pop_back();
  if (vocabulary.size() != words) {
    throw bytes.error(
        fmt::format("it has {} lines, and the corpus {} words", vocabulary.size(), words));
  }
  return vocabulary;
}

}  // namespace redscope
