#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "plots/report.hpp"

namespace redscope {

using Lines = std::vector<std::string>;

struct Screen {
  std::size_t columns = 80;
  bool colour = false;
  bool roomy = false;  ///< a figure may take more lines than it needs

  [[nodiscard]] std::string styled(const std::string& text, std::string_view ansi) const {
    return colour ? "\x1b[" + std::string(ansi) + "m" + text + "\x1b[0m" : text;
  }
};

std::string report_text(const Report& report, Screen screen);

Lines figure_lines(Histogram histogram, const Screen& screen);
Lines figure_lines(const Forest& forest, const Screen& screen);
Lines figure_lines(const FieldMap& map, const Screen& screen);
inline Lines figure_lines(const Chart&, const Screen&) { return {}; }

}  // namespace redscope
