#include "analysis/observation/process_record.hpp"

#include <fstream>

#include "support/files.hpp"
#include "tests/catch.hpp"

namespace redscope {

TEST_CASE("the records of processes are read back, but for one that is cut short") {
  const ScratchFolder scratch({std::filesystem::temp_directory_path()});
  const std::string folder = scratch.path / "records";
  CHECK(read_process_records(folder).empty());
  const std::vector<ProcessRecord> records{{"/a b/app", 12, 4, true, false},
                                           {"/bin/new\nline", 0, 1, false, true, true}};
  for (const ProcessRecord& record : records) CHECK(write_process_record(folder, record));
  std::ofstream(folder + "/cut") << "1 1 0 0 0 /bin/s";
  CHECK(read_process_records(folder) == records);
}

}  // namespace redscope
