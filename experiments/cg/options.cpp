#include "experiments/cg/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/names.hpp"

namespace redscope::cg {
namespace {

constexpr std::uint64_t kMostElementsInRow = 100'000;

Triple parse_elements(std::string text) {
  std::ranges::replace(text, 'X', 'x');
  if (std::ranges::count(text, 'x') != 2) {
    throw UserError(fmt::format("--elements takes three counts such as 8x4x4, not \"{}\"", text));
  }
  Triple elements;
  for (std::size_t& count : elements) {
    count = parse_count(text.substr(0, text.find('x')), {1, kMostElementsInRow},
                        "each side of --elements");
    text.erase(0, text.find('x') + 1);
  }
  return elements;
}

}  // namespace

void SolveOptions::declare(CommandLine& options) {
  options.heading("Problem");
  options.text("--problem NAME", problem, "poisson (default), nekbone or nekbone-untimed");
  options.text("--elements XxYxZ", elements,
               fmt::format("Of the whole brick (default: {})", elements));
  options.count("--points N", points, {kFewestPoints, kMostPoints},
                fmt::format("On each side of an element, 2 to 16 (default: {})", points));
  options.text("--preconditioner M", preconditioner, "none (default) or jacobi");
  options.count("--iterations K", iterations, {1, 1'000'000},
                "The most (default: 100, or 10000 with a tolerance)");
  options.real("--tolerance T", tolerance, {.above = 0, .below = 1},
               "Stop once the residual has fallen by this factor");
}

SystemSettings SolveOptions::system() const {
  if (preconditioner != "none" && preconditioner != "jacobi") {
    throw UserError(
        fmt::format("--preconditioner takes none or jacobi, not \"{}\"", preconditioner));
  }
  return {find_named(kProblemKinds, problem, "problem"), parse_elements(elements), points,
          preconditioner == "jacobi"};
}

std::vector<std::string> SolveOptions::words() const {
  const auto [x, y, z] = system().elements;
  std::vector<std::string> words{
      "--problem=" + problem, fmt::format("--elements={}x{}x{}", x, y, z),
      fmt::format("--points={}", points), "--preconditioner=" + preconditioner,
      fmt::format("--iterations={}", most_iterations())};
  if (tolerance > 0) words.push_back(fmt::format("--tolerance={}", tolerance));
  return words;
}

Json SolveOptions::json() const {
  Json json{{"name", problem},
            {"elements", system().elements},
            {"points", points},
            {"preconditioner", preconditioner},
            {"most_iterations", most_iterations()}};
  if (tolerance > 0) json["tolerance"] = tolerance;
  return json;
}

}  // namespace redscope::cg
