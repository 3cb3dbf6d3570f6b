#include "src/program/output.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <filesystem>
#include <functional>

#include "plots/render.hpp"
#include "plots/wording.hpp"
#include "support/files.hpp"
#include "support/whole_file.hpp"

namespace redscope {
namespace {

Terminal standard_output() {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return {};
  return {.columns = window.ws_col, .colour = std::getenv("NO_COLOR") == nullptr};
}

void require_no_input(const std::string& path, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (std::error_code ignored; std::filesystem::equivalent(path, input, ignored)) {
      throw UserError(fmt::format("{} is the input, and would be lost; choose another name", path));
    }
  }
}

void draw_or_save(const AnyResult& result, const Report& report, const std::string& picture,
                  const std::string& json, const PictureOptions& look) {
  try {
    write_picture(report, picture, look);
  } catch (const GnuplotMissing&) {
    const std::string saved = json.empty() || json == "-" ? picture + ".json" : json;
    if (saved != json) write_whole_file(saved, result.document().text());
    std::vector<std::string> words{saved, "-o", picture};
    if (look.title) words.insert(words.end(), {"--title", *look.title});
    if (look.size) words.insert(words.end(), {"--size", look.size->text});
    tell(
        fmt::format("gnuplot is not installed, so {} was not drawn. The result is saved; where "
                    "there is gnuplot, run: redscope plot {}",
                    picture, command_text(words)));
  }
}

}  // namespace

void Output::declare(CommandLine& options) {
  options.heading("Output");
  options.text("--json FILE", json, "Save the result; - prints it in place of the report");
  options.texts("--plot FILE", pictures, "Draw it: .svg, .png, .pdf, .html, .csv or .gp");
  declare_look(options);
}

void Output::declare_look(CommandLine& options) {
  options.parsed(
      "--title TEXT", [this](const std::string& text) { look.title = text; },
      "The picture's title; '' for none");
  options.parsed(
      "--size WxH", [this](const std::string& text) { look.size = PictureSize::parse(text); },
      "Its size: 1200x800 pixels, 6x4 inches, or 12x8cm");
}

void Output::check(const std::vector<std::string>& inputs) const {
  if (pictures.empty() && (look.title || look.size))
    throw UserError("--title and --size are for a picture; give --plot FILE too");
  for (const std::string& picture : pictures) check_picture_name(picture);
  for (const std::string& file : files()) {
    require_writable(file);
    require_no_input(file, inputs);
  }
}

void Output::check_beside_program(std::vector<std::string> inputs) const {
  std::error_code ignored;
  inputs.emplace_back("/proc/self/fd/0");
  for (const std::string& file : files()) {
    if (std::filesystem::is_regular_file(file, ignored)) require_no_input(file, inputs);
  }
  if (json == "-" || !std::filesystem::is_regular_file(json, ignored)) return;
  constexpr std::uint64_t kSearchedBytes = 1 << 20;
  const std::string start = contents_of(json, 0, kSearchedBytes);
  if (start.empty() || start.find("\"redscope/") != std::string::npos) return;
  throw UserError(fmt::format(
      "{} is not a result of redscope, and would be lost; remove it, or choose another name",
      json));
}

std::vector<std::string> Output::files() const {
  std::vector<std::string> all = pictures;
  if (!json.empty() && json != "-") all.insert(all.begin(), json);
  return all;
}

Status Output::deliver(const AnyResult& result) const {
  std::exception_ptr failure;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const UserError&) {
      if (!failure) failure = std::current_exception();
    }
  };
  if (!json.empty() && json != "-")
    attempt([&] { write_whole_file(json, result.document().text()); });
  if (json == "-") attempt([&] { print(result.document().text()); });
  const Report report = result.report();
  for (const std::string& picture : pictures)
    attempt([&] { draw_or_save(result, report, picture, json, look); });
  if (json != "-" && !is_quiet) attempt([&] { print_report(report); });
  if (failure) std::rethrow_exception(failure);
  return report.verdict.status;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw UserError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_report(const Report& report) { print(text_report(report, standard_output())); }

void tell(std::string_view message) { fmt::print(stderr, "redscope: {}\n", message); }

}  // namespace redscope
