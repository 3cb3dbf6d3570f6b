#include "src/input/fields/hdf5_types.hpp"

#include <fmt/core.h>

#include "support/user_error.hpp"

namespace redscope {
namespace {

using Kind = StoredMember::Kind;

Hdf5MemoryType single(hid_t made, Kind kind, FloatType type = FloatType::f64) {
  const Hdf5Handle id(made);
  return {id, StoredType::of({kind, H5Tget_size(id), type})};
}

Hdf5MemoryType integer_type(hid_t stored, Kind kind) {
  if (H5Tget_size(stored) > 8) return single(H5Tcopy(stored), Kind::bytes);
  return single(H5Tget_native_type(stored, H5T_DIR_ASCEND), kind);
}

Kind kind_of_integer(hid_t stored) {
  return H5Tget_sign(stored) == H5T_SGN_NONE ? Kind::unsigned_integer : Kind::signed_integer;
}

Hdf5MemoryType real_type(hid_t stored) {
  std::size_t exponent = 0;  // in bits
  std::size_t fraction = 0;
  hdf5_checked(H5Tget_fields(stored, nullptr, nullptr, &exponent, nullptr, &fraction));
  if (exponent <= 8 && fraction <= 23) {
    const FloatType type = exponent <= 5 && fraction <= 10 ? FloatType::f16
                           : fraction <= 7                 ? FloatType::bf16
                                                           : FloatType::f32;
    return single(H5Tcopy(H5T_NATIVE_FLOAT), Kind::real, type);
  }
  if (exponent <= 11 && fraction <= 52) return single(H5Tcopy(H5T_NATIVE_DOUBLE), Kind::real);
  if (fraction <= std::numeric_limits<long double>::digits)
    return single(H5Tcopy(H5T_NATIVE_LDOUBLE), Kind::real);
  Hdf5MemoryType wide = single(H5Tcopy(stored), Kind::bytes);  // no type here holds all its bits
  hdf5_checked(H5Tset_order(wide.id, H5T_ORDER_LE));
  return wide;
}

Hdf5MemoryType string_type(hid_t stored) {
  if (H5Tis_variable_str(stored) > 0) return single(H5Tcopy(stored), Kind::c_string);
  Hdf5MemoryType text = single(H5Tcopy(stored), Kind::text);
  hdf5_checked(H5Tset_strpad(text.id, H5T_STR_NULLPAD));  // drops what follows a terminator
  return text;
}

Hdf5MemoryType compound_type(hid_t stored) {
  Hdf5MemoryType record{Hdf5Handle(H5Tcreate(H5T_COMPOUND, 1)), {}};
  const auto count = static_cast<unsigned>(hdf5_checked(H5Tget_nmembers(stored)));
  for (unsigned i = 0; i < count; ++i) {
    const Hdf5MemoryType part = memory_type_for(Hdf5Handle(H5Tget_member_type(stored, i)));
    const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(stored, i),
                                                        H5free_memory);
    if (!name) throw_hdf5_error();
    const std::size_t offset = record.layout.size;
    record.layout.size += part.layout.size;
    record.layout.insert(name.get(), offset, part.layout);
    hdf5_checked(H5Tset_size(record.id, record.layout.size));
    hdf5_checked(H5Tinsert(record.id, name.get(), offset, part.id));
  }
  return record;
}

Hdf5MemoryType array_type(hid_t stored) {
  Hdf5MemoryType item = memory_type_for(Hdf5Handle(H5Tget_super(stored)));
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  const int rank = hdf5_checked(H5Tget_array_dims2(stored, extents.data()));
  item.layout.repeat({extents.begin(), extents.begin() + rank});
  return {Hdf5Handle(H5Tarray_create2(item.id, static_cast<unsigned>(rank), extents.data())),
          item.layout};
}

}  // namespace

void throw_hdf5_error() {
  std::string cause;
  const auto keep_innermost = [](unsigned, const H5E_error2_t* error, void* kept) {
    const std::string text = error->desc == nullptr ? "" : error->desc;
    const bool lacks_filter = text.starts_with("required filter");
    *static_cast<std::string*>(kept) =
        lacks_filter ? text + "; set HDF5_PLUGIN_PATH to its plugin's folder" : text;
    return lacks_filter ? 1 : 0;  // 1 ends the walk
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_innermost, &cause);
  if (cause.starts_with("bad ") && cause.find("version") != std::string::npos) {
    throw UserError(fmt::format(
        "it is too new for the installed HDF5 {}.{}.{} ({}); build redscope with a newer HDF5, or "
        "have the program write an older format (H5Pset_libver_bounds)",
        H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, cause));
  }
  throw UserError(cause.empty() ? "it is damaged" : cause);
}

Hdf5MemoryType memory_type_for(hid_t stored) {
  switch (H5Tget_class(stored)) {
    case H5T_INTEGER: return integer_type(stored, kind_of_integer(stored));
    case H5T_ENUM: return integer_type(stored, kind_of_integer(Hdf5Handle(H5Tget_super(stored))));
    case H5T_BITFIELD: return integer_type(stored, Kind::unsigned_integer);
    case H5T_FLOAT: return real_type(stored);
    case H5T_STRING: return string_type(stored);
    case H5T_COMPOUND: return compound_type(stored);
    case H5T_ARRAY: return array_type(stored);
    case H5T_REFERENCE: return single(H5Tcopy(stored), Kind::reference);
    case H5T_VLEN: {
      const Hdf5MemoryType item = memory_type_for(Hdf5Handle(H5Tget_super(stored)));
      return {Hdf5Handle(H5Tvlen_create(item.id)), StoredType::sequence_of(item.layout)};
    }
    default: return single(H5Tcopy(stored), Kind::bytes);
  }
}

}  // namespace redscope
