#include "src/pmpi/memory/device_memory.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <stdexcept>

#include "src/pmpi/host/loaded_modules.hpp"

namespace redscope::pmpi {
namespace {

/// What we call of CUDA's driver API, as cuda.h declares it. Each returns 0 on success.
struct CudaDriver {
  using Address = unsigned long long;
  static constexpr int kContext = 1;  // of CUpointer_attribute
  static constexpr int kMemoryType = 2;
  static constexpr int kDeviceOrdinal = 9;
  static constexpr unsigned kDeviceMemory = 2;  // of CUmemorytype; managed memory has it too

  void* library;

  template <class... Given>
  int call(const char* name, Given... given) const {
    void* const function = dlsym(library, name);
    return function == nullptr ? -1 : reinterpret_cast<int (*)(Given...)>(function)(given...);
  }

  template <class... Given>
  void require(const char* name, Given... given) const {
    if (const int code = call(name, given...); code != 0)
      throw std::runtime_error(fmt::format("the CUDA driver's {} failed with code {}", name, code));
  }
};

/// It never loads the driver, and looks again only when the program has loaded something.
std::optional<CudaDriver> loaded_cuda_driver() {
  static std::atomic<void*> library = nullptr;
  static std::atomic<std::uint64_t> loads_seen = 0;
  if (library == nullptr) {
    const std::uint64_t loads = modules_ever_loaded();
    if (loads == loads_seen) return std::nullopt;
    if (void* const found = open_if_loaded("libcuda.so")) library = found;
    loads_seen = loads;
  }
  return library == nullptr ? std::nullopt : std::optional(CudaDriver{library});
}

CudaDriver::Address device_address(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace

std::optional<Device> Device::holding(const void* address) {
  const std::optional<CudaDriver> driver = loaded_cuda_driver();
  if (!driver) return std::nullopt;
  Device device;
  unsigned memory_type = 0;
  std::array attributes{CudaDriver::kMemoryType, CudaDriver::kContext, CudaDriver::kDeviceOrdinal};
  std::array<void*, 3> answers{&memory_type, &device.context_, &device.ordinal_};
  // It fails if the program has not started the driver, and so has no device memory.
  const int code = driver->call("cuPointerGetAttributes", unsigned{attributes.size()},
                                attributes.data(), answers.data(), device_address(address));
  if (code != 0 || memory_type != CudaDriver::kDeviceMemory) return std::nullopt;
  return device;
}

/// The thread may have no context, or another. Memory from a pool belongs to none.
template <class Copy>
void Device::in_context(Copy copy) const {
  const CudaDriver driver = loaded_cuda_driver().value();
  void* context = context_;
  int device = 0;
  if (context_ == nullptr) {
    driver.require("cuDeviceGet", &device, ordinal_);
    driver.require("cuDevicePrimaryCtxRetain", &context, device);
  }
  driver.require("cuCtxPushCurrent_v2", context);
  copy(driver);
  driver.require("cuCtxPopCurrent_v2", &context);
  if (context_ == nullptr) driver.require("cuDevicePrimaryCtxRelease_v2", device);
}

void Device::read(const std::byte* on_device, std::size_t bytes, std::byte* on_host) const {
  in_context([&](const CudaDriver& driver) {
    driver.require("cuMemcpyDtoH_v2", static_cast<void*>(on_host), device_address(on_device),
                   bytes);
  });
}

void Device::write(const std::byte* on_host, std::size_t bytes, std::byte* on_device) const {
  in_context([&](const CudaDriver& driver) {
    driver.require("cuMemcpyHtoD_v2", device_address(on_device), static_cast<const void*>(on_host),
                   bytes);
    // The copy may return before the bytes have arrived.
    driver.require("cuStreamSynchronize", static_cast<void*>(nullptr));
  });
}

bool has_cuda_driver() { return loaded_cuda_driver().has_value(); }

bool is_readable(const void* address) {
  // This call changes nothing, since its first argument is invalid. But the kernel reads the 8
  // bytes of the signal mask first, and fails with EFAULT if it cannot.
  const std::uintptr_t word = reinterpret_cast<std::uintptr_t>(address) & ~std::uintptr_t{7};
  return syscall(SYS_rt_sigprocmask, -1, word, nullptr, 8) == 0 || errno != EFAULT;
}

}  // namespace redscope::pmpi
