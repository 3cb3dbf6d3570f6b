#include "src/pmpi/memory/datatype_layout.hpp"

#include <algorithm>
#include <climits>
#include <new>

#include "reducers/mpi/group.hpp"
#include "src/pmpi/memory/datatype_fields.hpp"

namespace redscope::pmpi {

DatatypeLayout::DatatypeLayout(MPI_Datatype type) : type_(type) {
  check_mpi(PMPI_Type_size_x(type, &size_));
  check_mpi(PMPI_Type_get_extent_x(type, &lower_bound_, &extent_));
  check_mpi(PMPI_Type_get_true_extent_x(type, &true_lower_bound_, &true_extent_));
  // A derived type may list its parts in any order.
  is_packed_ = size_ == extent_ && !is_derived(type);
}

DatatypeLayout::ByteRange DatatypeLayout::byte_range(std::size_t count) const {
  const MPI_Count last = static_cast<MPI_Count>(count - 1) * extent_;  // a type may step backwards
  return {static_cast<std::ptrdiff_t>(true_lower_bound_ + std::min<MPI_Count>(last, 0)),
          static_cast<std::size_t>(std::abs(last) + true_extent_)};
}

DatatypeLayout::Scratch DatatypeLayout::scratch(std::size_t count) const {
  constexpr std::ptrdiff_t kAlignment = 64;
  // An op may copy whole structs, with the padding and the members that the type leaves out.
  const auto margin = static_cast<std::ptrdiff_t>(std::abs(extent_)) + kAlignment;
  const ByteRange used = byte_range(count);
  auto* const memory =
      static_cast<std::byte*>(std::calloc(used.bytes + 2 * static_cast<std::size_t>(margin), 1));
  if (memory == nullptr) throw std::bad_alloc();
  std::byte* const buffer = displaced(memory, margin - used.start);
  return {{memory, std::free},
          displaced(buffer, -(reinterpret_cast<std::intptr_t>(buffer) & (kAlignment - 1)))};
}

/// MPI_Pack counts bytes in an int. `copy` gets the offsets in the buffer and in the packed bytes,
/// and the numbers of elements and of bytes.
template <class Copy>
void DatatypeLayout::in_pieces(std::size_t count, Copy copy) const {
  const std::size_t most = INT_MAX / packed_bytes();
  for (std::size_t done = 0; done < count; done += most) {
    const std::size_t length = std::min(most, count - done);
    check_mpi(copy(static_cast<std::ptrdiff_t>(static_cast<MPI_Count>(done) * extent_),
                   done * packed_bytes(), static_cast<int>(length),
                   static_cast<int>(length * packed_bytes())));
  }
}

void DatatypeLayout::pack(const std::byte* buffer, std::size_t count, std::byte* packed) const {
  if (is_packed_) {
    std::copy_n(buffer, count * packed_bytes(), packed);
    return;
  }
  in_pieces(count, [&](std::ptrdiff_t from, std::size_t to, int length, int bytes) {
    int position = 0;
    return PMPI_Pack(displaced(buffer, from), length, type_, packed + to, bytes, &position,
                     MPI_COMM_SELF);
  });
}

void DatatypeLayout::unpack(const std::byte* packed, std::size_t count, std::byte* buffer) const {
  if (is_packed_) {
    std::copy_n(packed, count * packed_bytes(), buffer);
    return;
  }
  in_pieces(count, [&](std::ptrdiff_t to, std::size_t from, int length, int bytes) {
    int position = 0;
    return PMPI_Unpack(packed + from, bytes, &position, displaced(buffer, to), length, type_,
                       MPI_COMM_SELF);
  });
}

}  // namespace redscope::pmpi
