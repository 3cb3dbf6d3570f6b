// Follows "Basic input/output file format" in OpenFOAM's User Guide.

#include "src/input/fields/foam_fields.hpp"

#include <fmt/core.h>

#include <set>

#include "src/input/fields/held_fields.hpp"
#include "src/input/number_parser.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// Words, strings and punctuation, without comments.
class FoamTokens {
 public:
  explicit FoamTokens(std::string_view text) : cursor(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (cursor.skip_white()) {
      const std::string_view rest = cursor.rest();
      if (rest.starts_with("//")) {
        cursor.line();
      } else if (rest.starts_with("/*")) {
        through("*/");
      } else if (rest.starts_with("#{") || rest.starts_with("${")) {
        return through(rest[0] == '#' ? "#}" : "}");
      } else {
        return cursor.take(rest[0] == '"' ? size_of_string(rest) : size_of_word(rest));
      }
    }
    return {};
  }

  [[nodiscard]] std::string_view peek() const { return FoamTokens(*this).next(); }

  void expect(std::string_view wanted) {
    const std::string_view found = next();
    if (found.empty()) throw UserError("the file is cut short");
    if (found != wanted)
      throw UserError(fmt::format(R"(there is "{}" in place of "{}")", excerpt(found), wanted));
  }

  TextCursor cursor;

 private:
  static bool is_punctuation(char c) {
    return c == '(' || c == ')' || c == ';' || c == '{' || c == '}' || c == '[' || c == ']';
  }

  std::string_view through(std::string_view end) {
    const std::string_view rest = cursor.rest();
    return cursor.take(std::min(rest.find(end, 2), rest.size()) + end.size());
  }

  static std::size_t size_of_string(std::string_view rest) {
    std::size_t size = 1;
    while (size < rest.size() && rest[size] != '"') size += rest[size] == '\\' ? 2 : 1;
    return size + 1;
  }

  static std::size_t size_of_word(std::string_view rest) {
    if (is_punctuation(rest[0])) return 1;
    std::size_t size = 1;
    while (size < rest.size() && !is_white(rest[size]) && !is_punctuation(rest[size]) &&
           !(rest[size] == '/' && (rest.substr(size, 2) == "//" || rest.substr(size, 2) == "/*"))) {
      ++size;
    }
    return size;
  }
};

/// What a list holds.
struct FoamItem {
  std::string_view name;
  std::size_t components;
  bool is_label = false;
};

constexpr std::array<FoamItem, 8> kFoamItems{{{"scalar", 1},
                                              {"vector", 3},
                                              {"vector2D", 2},
                                              {"sphericalTensor", 1},
                                              {"symmTensor", 6},
                                              {"tensor", 9},
                                              {"label", 1, true},
                                              {"faceCompact", 1, true}}};

const FoamItem* find_foam_item(std::string_view name) {
  const auto* found = std::ranges::find(kFoamItems, name, &FoamItem::name);
  return found == kFoamItems.end() ? nullptr : found;
}

struct FoamHeader {
  std::string_view kind;  ///< its class, such as volScalarField
  bool is_binary = false;
  std::string_view arch;  ///< such as "LSB;label=32;scalar=64"

  explicit FoamHeader(FoamTokens& tokens) {
    tokens.expect("FoamFile");
    tokens.expect("{");
    for (std::string_view key; (key = tokens.next()) != "}";) {
      const std::string_view value = tokens.next();
      if (key == "class") kind = value;
      if (key == "format") is_binary = value == "binary";
      if (key == "arch") arch = value;
      for (std::string_view rest = value; rest != ";"; rest = tokens.next()) {
        if (rest.empty()) throw UserError("the file is cut short");
      }
    }
  }

  /// For a class such as vectorField or labelList, whose file is a list and no dictionary.
  [[nodiscard]] const FoamItem* listed_item() const {
    for (const std::string_view ending : {"Field", "List"}) {
      if (kind.ends_with(ending))
        return find_foam_item(kind.substr(0, kind.size() - ending.size()));
    }
    return nullptr;
  }

  [[nodiscard]] bool is_field() const {
    const auto has = [&](std::string_view part) {
      return kind.find(part) != std::string_view::npos;
    };
    return (has("ScalarField") || has("VectorField") || has("TensorField")) && !has("FieldField");
  }

  [[nodiscard]] StoredMember stored(const FoamItem& item) const {
    const auto has = [&](std::string_view part) {
      return arch.find(part) != std::string_view::npos;
    };
    const bool is_swapped = needs_swap(has("MSB"));
    if (item.is_label)
      return {StoredMember::Kind::signed_integer, has("label=64") ? 8U : 4U, FloatType::f64,
              is_swapped};
    if (has("scalar=128") && is_binary) throw UserError("scalars of 128 bits are not read");
    if (has("scalar=32")) return {StoredMember::Kind::real, 4, FloatType::f32, is_swapped};
    return {StoredMember::Kind::real, 8, FloatType::f64, is_swapped};
  }
};

/// OpenFOAM writes a field as uniform whenever its values are equal, which rounding can change.
class FoamFields final : public HeldFields {
 public:
  void add_uniform(HeldArray array, bool is_secondary) {
    uniform_.insert(variables().size());
    std::string note =
        array.name + " is uniform, and the file does not say how often its value stands.";
    add(std::move(array), std::make_shared<Places>(Shape64{}), is_secondary, {std::move(note)});
  }

  std::string match(std::size_t variable, FieldFile& reference, std::size_t its_variable) override {
    const auto* other = dynamic_cast<FoamFields*>(&reference);
    if (other != nullptr && uniform_.contains(variable) != other->uniform_.contains(its_variable)) {
      const std::size_t ours = array_of(variable).tuples();
      if (uniform_.contains(variable)) {
        place(variable,
              std::make_shared<Places>(Places::repeating(other->places_of(its_variable)->shape())));
      } else if (ours > 0) {
        place(variable, std::make_shared<Places>(Shape64{}, std::vector<std::uint32_t>(ours)));
      }
    }
    return HeldFields::match(variable, reference, its_variable);
  }

 private:
  std::set<std::size_t> uniform_;
};

class FoamReader {
 public:
  explicit FoamReader(FoamTokens& tokens) : tokens_(tokens), header_(tokens) {}

  std::unique_ptr<FieldFile> read() {
    if (const FoamItem* item = header_.listed_item()) {
      // As OpenFOAM does, it passes over a damaged closing comment.
      do {
        fields_->add(list_of("list", *item), nullptr, false);
      } while (all_digits(tokens_.peek()));
    } else {
      read_dictionary("", 0);
      require_entries();
    }
    return std::move(fields_);
  }

 private:
  /// A file that was cut between two entries would pass for whole.
  void require_entries() const {
    const bool has_value =
        std::ranges::count(fields_->variables(), "value", &FieldVariable::name) > 0;
    if (!has_boundary_ && !has_directives_ && !has_value)
      throw UserError("the file is cut short, since it has neither boundaryField nor value");
  }

  void read_dictionary(const std::string& prefix, int depth) {
    constexpr std::size_t kLongestName = 4096;  // chosen limits
    constexpr int kDeepest = 100;
    for (std::string_view key; (key = tokens_.next()) != (depth == 0 ? "" : "}");) {
      if (key.empty()) throw UserError("the file is cut short");
      if (key == ";") continue;
      const std::string name = prefix + std::string(key);
      if (name.size() > kLongestName || depth > kDeepest)
        throw UserError("the entries are nested too deeply");
      if (key.starts_with('#')) {
        has_directives_ = true;
        add_words(name, std::string(trim(tokens_.cursor.line())));
      } else if (tokens_.peek() == "{") {
        tokens_.next();
        has_boundary_ |= name == "boundaryField";
        read_dictionary(name + "/", depth + 1);
      } else if (key.starts_with('$') && tokens_.peek() == "}") {
        add_words(name, "");  // a macro needs no semicolon
      } else {
        read_entry(name);
      }
    }
  }

  void add_words(const std::string& name, const std::string& words) {
    HeldArray array{name};
    array.add_text(words);
    fields_->add(std::move(array), std::make_shared<Places>(Shape64{}), true);
  }

  static const FoamItem* item_of_list(std::string_view token) {
    if (!token.starts_with("List<") || !token.ends_with('>')) return nullptr;
    return find_foam_item(token.substr(5, token.size() - 6));
  }

  /// Reads up to the semicolon. Lists of numbers become variables; so does the rest, as numbers if
  /// it has nothing else, and otherwise as words.
  void read_entry(const std::string& name) {
    const bool is_secondary = name != "internalField" && name != "value";
    const std::string_view first = tokens_.peek();
    const bool is_uniform = first == "uniform";
    if (is_uniform || first == "nonuniform") tokens_.next();
    std::string words;
    HeldArray numbers{name};
    numbers.store_as(header_.stored(kFoamItems[0]));
    bool has_words = false;
    bool has_list = false;
    for (int open = 0; open > 0 || tokens_.peek() != ";";) {
      const std::string_view token = tokens_.next();
      if (token.empty()) throw UserError("the file is cut short");
      if (const FoamItem* item = item_of_list(token)) {
        fields_->add(list_of(name, *item), nullptr, is_secondary);
        has_list = true;
        continue;
      }
      words.append(token) += ' ';
      if (contains("([{)]}", token[0])) {
        open += contains("([{", token[0]) ? 1 : -1;
        if (open < 0) throw UserError(fmt::format("{} lacks its \";\"", excerpt(name)));
      } else if (parse_real(token)) {
        numbers.add_number(token);
      } else {
        has_words = true;
      }
    }
    tokens_.next();
    if (has_list && words.empty()) return;
    if (first == "nonuniform" && (words == "0 ( ) " || words == "0 ")) numbers.values.clear();
    if (has_words || (is_uniform && numbers.values.empty())) return add_words(name, words);
    if (!is_uniform) return fields_->add(std::move(numbers), nullptr, is_secondary);
    numbers.components = numbers.values.size();
    fields_->add_uniform(std::move(numbers), is_secondary);
  }

  /// Such as 2(1 2), (1 2), 2{1} for equal items, or 2( and ) around binary data.
  HeldArray list_of(const std::string& name, const FoamItem& item) {
    const StoredMember member = header_.stored(item);
    HeldArray array{name, item.components};
    array.store_as(member);
    if (tokens_.peek() == "(") {
      for (tokens_.next(); tokens_.peek() != ")";) add_item(array);
      tokens_.next();
      return array;
    }
    const std::uint64_t count = required_count(tokens_.next(), "the length of a list");
    const std::uint64_t values = array.values_in(count);
    if (count == 0 && tokens_.peek() != "(") return array;
    if (tokens_.peek() == "{") {
      tokens_.next();
      add_item(array);
      tokens_.expect("}");
      repeated_ += static_cast<double>(values);
      require_room_for(repeated_, name);
      array.values.resize(values);
      for (std::size_t i = item.components; i < values; ++i)
        array.values[i] = array.values[i - item.components];
      return array;
    }
    tokens_.expect("(");
    if (header_.is_binary) {
      array.add_binary(tokens_.cursor.take(values, member.size), member);
    } else {
      array.values.reserve(std::min(values, tokens_.cursor.rest().size() / 2));
      for (std::uint64_t i = 0; i < count; ++i) add_item(array);
    }
    tokens_.expect(")");
    return array;
  }

  void add_item(HeldArray& array) {
    const auto add = [&](std::string_view token) {
      if (token.empty()) throw UserError("the file is cut short");
      if (token == ")") throw UserError("a list is shorter than it should be");
      array.add_number(token);
    };
    if (array.components > 1) {
      tokens_.expect("(");
    } else if (const std::string_view token = tokens_.next(); token != "(") {
      return add(token);
    }
    for (std::size_t i = 0; i < array.components; ++i) add(tokens_.next());
    tokens_.expect(")");
  }

  FoamTokens& tokens_;
  FoamHeader header_;
  std::unique_ptr<FoamFields> fields_ = std::make_unique<FoamFields>();
  bool has_boundary_ = false;
  bool has_directives_ = false;  // such as #include, which is not followed
  double repeated_ = 0;          // values that the file does not spell out
};

}  // namespace

bool starts_as_foam(std::string_view head) {
  if (head.find("FoamFile") == std::string_view::npos) return false;
  try {
    FoamTokens tokens(head);
    const FoamHeader header(tokens);
    return header.is_field() || header.listed_item() != nullptr;
  } catch (const UserError&) {
    return false;
  }
}

std::unique_ptr<FieldFile> open_foam(ByteSource& bytes) {
  const std::string text = bytes.take_rest();
  FoamTokens tokens(text);
  try {
    return FoamReader(tokens).read();
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}:{}: cannot be read as OpenFOAM: {}", bytes.name(),
                                tokens.cursor.line_number(), error.what()));
  }
}

}  // namespace redscope
