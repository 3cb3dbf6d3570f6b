#pragma once

#include "src/input/byte_source.hpp"
#include "src/input/fields/stored_array.hpp"

namespace redscope {

/// The values make sense only if they are read in another way, which the message names.
class MisreadError : public UserError {
 public:
  using UserError::UserError;
};

/// Throws a UserError for bad values of --raw, --byte-order and --skip-bytes.
void check_raw_format(const RawFormat& format);

/// Raw binary has the one variable "array". Fortran's records are "record1", "record2" and so on;
/// if there are many, those of one length are the rows of a variable such as "records_of_80_bytes".
/// What is plainly not of the type is listed as integers, unless `trusts_type` and it is all there
/// is.
StoredFile list_raw(ByteSource& bytes, const RawFormat& format, bool trusts_type);

/// Throws a UserError that asks for the type, if this is a file of Fortran records.
void refuse_untyped_records(ByteSource& bytes);

}  // namespace redscope
