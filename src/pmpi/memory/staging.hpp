#pragma once

#include <vector>

#include "reducers/mpi/call.hpp"
#include "src/pmpi/memory/datatype_layout.hpp"
#include "src/pmpi/memory/device_memory.hpp"

namespace redscope::pmpi {

/// One of the program's buffers. Reducers need packed elements in host memory, whereas this buffer
/// may have gaps or lie on a GPU.
class ProgramBuffer {
 public:
  ProgramBuffer(const void* address, const DatatypeLayout& layout, bool has_cuda);

  /// Whether reducers can work on it directly.
  [[nodiscard]] bool is_plain() const { return layout_.is_packed() && !device_; }

  /// Whether we can get at it at all.
  [[nodiscard]] bool is_accessible() const { return device_ || is_readable(first_byte()); }

  [[nodiscard]] const std::byte* address() const { return address_; }

  void read(std::size_t count, std::byte* packed) const;
  void write(const std::byte* packed, std::size_t count) const;

 private:
  [[nodiscard]] std::byte* first_byte() const {
    return displaced(address_, layout_.byte_range(1).start);
  }

  std::byte* address_;
  DatatypeLayout layout_;
  std::optional<Device> device_;
};

/// The copies that stand in for the program's buffers during one start of a call.
class Staging {
 public:
  /// Points `call` at copies of those buffers that are not plain. This rank gets `results`
  /// elements.
  Staging(const ProgramBuffer& input, const ProgramBuffer& output, std::size_t results, Call& call);

  /// Hands the program what a reducer has written to the call's output.
  void write_results() const;

  /// What the program's buffer holds now, whoever wrote it. It is in place if that is plain.
  [[nodiscard]] const std::byte* results() const;

 private:
  ProgramBuffer output_;
  std::size_t results_;
  std::vector<std::byte> input_copy_;
  mutable std::vector<std::byte> output_copy_;
};

}  // namespace redscope::pmpi
