#pragma once

#include <cstddef>
#include <optional>

namespace redscope::pmpi {

/// The GPU that holds a buffer, reached through the CUDA driver that the program has loaded.
class Device {
 public:
  /// Empty for host memory, and if there is no such driver.
  static std::optional<Device> holding(const void* address);

  // Each returns once the bytes have arrived, and throws if the driver fails.
  void read(const std::byte* on_device, std::size_t bytes, std::byte* on_host) const;
  void write(const std::byte* on_host, std::size_t bytes, std::byte* on_device) const;

 private:
  template <class Copy>
  void in_context(Copy copy) const;

  void* context_ = nullptr;
  int ordinal_ = 0;
};

/// Whether the process has loaded the CUDA driver. It takes the dynamic linker's lock.
bool has_cuda_driver();

/// True only within the program's own data, its first heap or this thread's stack, where no GPU's
/// memory is. It takes no lock, as the search for a driver does.
bool is_ordinary_memory(const void* address);

/// Whether the host can read that byte. It costs a system call.
bool is_readable(const void* address);

}  // namespace redscope::pmpi
