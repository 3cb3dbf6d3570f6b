#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "experiments/datasets/datasets.hpp"
#include "experiments/datasets/records.hpp"
#include "src/input/matrix_market.hpp"
#include "support/characters.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

/// The next number of a PGM file's text, and the one blank after it.
std::size_t read_pgm_number(ByteSource& bytes, std::size_t least, std::size_t most,
                            const char* what) {
  std::string word;
  for (bool in_comment = false; !bytes.peek(1).empty() && word.size() < 20;) {
    const char c = bytes.peek(1)[0];
    bytes.consume(1);
    in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    const bool separates = in_comment || is_blank(c) || c == '\n' || c == '\r';
    if (!separates) word += c;
    if (separates && !in_comment && !word.empty()) break;
  }
  if (word.empty()) throw bytes.error("it is cut short");
  if (const auto number = parse_count(word); number && *number >= least && *number <= most)
    return *number;
  throw bytes.error(
      fmt::format("{} must be from {} to {}, not \"{}\"", what, least, most, excerpt(word)));
}

GreyImage read_pgm(ByteSource& bytes) {
  const bool is_raw = bytes.peek(2)[1] == '5';
  bytes.consume(2);
  GreyImage image{read_pgm_number(bytes, 1, 30'000, "the width"), {}};
  const std::size_t count = image.width * read_pgm_number(bytes, 1, 30'000, "the height");
  const std::size_t white = read_pgm_number(bytes, 1, 65'535, "the greatest grey");
  require_memory(600 * static_cast<double>(count), bytes.name());
  const std::size_t size = white > 255 ? 2 : 1;
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t grey = is_raw ? 0 : read_pgm_number(bytes, 0, white, "a grey");
    if (is_raw) {
      if (bytes.peek(size).size() < size) throw bytes.error("it is cut short");
      for (const char byte : bytes.peek(size).substr(0, size))
        grey = grey << 8 | static_cast<unsigned char>(byte);
      bytes.consume(size);
    }
    if (grey > white) throw bytes.error(fmt::format("a grey is above the greatest, {}", white));
    image.pixels.push_back(static_cast<float>(grey) / static_cast<float>(white));
  }
  if (bytes.peek(1).find_first_not_of(" \t\r\n") != std::string_view::npos) {
    throw bytes.error("it goes on after its last pixel");
  }
  return image;
}

void choose_terminals(Graph& graph, Names& names, std::vector<std::string> chosen) {
  if (chosen.empty()) {
    const auto [least, greatest] = std::ranges::minmax(
        names.all(), {}, [](const std::string& name) { return std::pair(name.size(), name); });
    const bool has_s_and_t =
        std::ranges::count(names.all(), "s") * std::ranges::count(names.all(), "t") > 0;
    chosen = {has_s_and_t ? "s" : least, has_s_and_t ? "t" : greatest};
  }
  for (const std::string& name : chosen) {
    const std::uint32_t node = names.number(name);
    if (node >= graph.nodes)
      throw UserError(fmt::format("the graph has no node \"{}\"", excerpt(name)));
    if (std::ranges::count(graph.terminals, node) > 0) continue;
    graph.terminals.push_back(node);
    graph.about_terminals += (graph.about_terminals.empty() ? "" : ", ") + excerpt(name);
  }
  if (graph.terminals.size() < 2) throw UserError("a cut needs two different terminals or more");
}

Graph read_edges(ByteSource& bytes, const std::vector<std::string>& terminals) {
  require_text(bytes, "a PGM image, or lines of NODE NODE [WEIGHT]");
  LineReader lines(bytes);
  if (matrix_market::has_banner(lines)) {
    throw bytes.error("Matrix Market's size line would pass for an edge; remove it and the banner");
  }
  Graph graph;
  Names names;
  for (Records records(lines); records.next_named();) {
    records.require_fields(2, 3, "NODE NODE [WEIGHT]");
    const auto& fields = records.fields();
    const bool has_weight = fields.size() == 3;
    const std::string first = lower_case(fields[0]);
    if (has_weight
            ? records.is_header(2, 3)
            : records.is_header(0, 2) && (first == "from" || first == "source" || first == "src")) {
      continue;
    }
    const float weight = has_weight ? records.real(fields[2]) : 1;
    if (weight < 0) throw records.error("a weight must not be negative");
    graph.edges.push_back({{names.number(records.name(0)), names.number(records.name(1))}, weight});
  }
  if (graph.edges.empty()) throw bytes.error("it holds no edge");
  graph.nodes = names.size();
  choose_terminals(graph, names, terminals);
  return graph;
}

}  // namespace

Graph graph_of(const GreyImage& image) {
  const auto count = static_cast<std::uint32_t>(image.pixels.size());
  const auto width = static_cast<std::uint32_t>(image.width);
  const auto mean =
      static_cast<float>(std::accumulate(image.pixels.begin(), image.pixels.end(), 0.0) / count);
  Graph graph{count + std::size_t{2}, {}, {count, count + 1}, "dark and light"};
  for (std::uint32_t at = 0; at < count; ++at) {
    const float grey = image.pixels[at];
    const auto join = [&](std::uint32_t other) {
      const float contrast = (grey - image.pixels[other]) / 0.25F;
      graph.edges.push_back({{at, other}, 0.25F / (1 + contrast * contrast)});
    };
    if ((at + 1) % width != 0) join(at + 1);
    if (at + width < count) join(at + width);
    graph.edges.push_back({{at, graph.terminals[grey < mean ? 0 : 1]}, std::abs(grey - mean)});
  }
  return graph;
}

Graph read_graph(const std::string& path, const std::vector<std::string>& terminals) {
  ByteSource bytes(path);
  const std::string_view start = bytes.peek(3);
  const bool is_image = start.size() > 2 && start[0] == 'P' && is_digit(start[1]) &&
                        (contains("\r\n", start[2]) || path.find(".pgm") != std::string::npos);
  if (!is_image) return read_edges(bytes, terminals);
  if (!contains("25", start[1])) throw bytes.error("it is not grey; convert it with ppmtopgm");
  if (!terminals.empty()) throw UserError("an image has its own terminals; leave out --terminals");
  return graph_of(read_pgm(bytes));
}

}  // namespace redscope
