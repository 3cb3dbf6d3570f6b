#pragma once

#include <hdf5.h>

#include <memory>

#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// Throws a UserError with the cause from HDF5's error stack.
[[noreturn]] void throw_hdf5_error();

template <class Result>
Result hdf5_checked(Result result) {
  if (result < 0) throw_hdf5_error();
  return result;
}

/// Owns the result of an HDF5 call that opens or makes something. Copies share it.
class Hdf5Handle {
 public:
  Hdf5Handle() = default;
  explicit Hdf5Handle(hid_t id)
      : id_(hdf5_checked(id)), owner_(nullptr, [id](void*) { H5Idec_ref(id); }) {}

  operator hid_t() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
  std::shared_ptr<void> owner_;
};

/// The type in memory that HDF5 converts a file's type to, and its layout.
struct Hdf5MemoryType {
  Hdf5Handle id;
  StoredType layout;
};

Hdf5MemoryType memory_type_for(hid_t stored);

}  // namespace redscope
