#include "experiments/datasets/datasets.hpp"
#include "experiments/datasets/records.hpp"

namespace redscope {

Points read_points(const std::string& path) {
  ByteSource bytes(path);
  require_text(bytes, "a point on each line");
  LineReader lines(bytes);
  Points points;
  for (Records records(lines); records.next();) {
    records.require_fields(1, 100'000, "as many coordinates as in the first line");
    points.dimension = records.fields().size();
    if (records.is_header(0, points.dimension)) continue;
    for (const std::string_view field : records.fields())
      points.values.push_back(records.real(field));
  }
  if (points.values.empty()) throw bytes.error("it holds no point");
  return points;
}

}  // namespace redscope
