#include "src/pmpi/memory/device_memory.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <pthread.h>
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

struct AddressRange {
  std::uintptr_t first = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool has(std::uintptr_t address) const { return first <= address && address < end; }
};

[[gnu::noinline]] AddressRange stack_of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {1, 1};
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  const auto first = reinterpret_cast<std::uintptr_t>(lowest);
  return {first, first + bytes};
}

}  // namespace

bool is_ordinary_memory(const void* address) {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  [[gnu::tls_model("initial-exec")]] static thread_local AddressRange stack;
  if (stack.end == 0) stack = stack_of_this_thread();
  // Only the part of the stack that is in use is sure to be mapped as such.
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (stack.has(frame) && AddressRange{frame, stack.end}.has(place)) return true;
  static const std::uintptr_t program = getauxval(AT_PHDR);
  const auto heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  // The heap need not follow the program, as when the loader is run by name.
  constexpr std::uintptr_t kMostBetween = std::uintptr_t{1} << 32;
  return heap_end - program < kMostBetween && AddressRange{program, heap_end}.has(place);
}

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
