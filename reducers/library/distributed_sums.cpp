#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <memory>
#include <optional>
#include <redscope/exact.hpp>
#include <stdexcept>

#include "reducers/exact/narrow_sum.hpp"
#include "reducers/library/local_sums.hpp"
#include "reducers/ops/lasting_handles.hpp"

namespace redscope {
namespace {

constexpr const char* kRefused =
    "an exact sum failed: a rank gave a null array, a negative count or arrays of unequal length, "
    "or MPI returned an error";

template <class T>
bool is_array(const T* x, std::size_t count) {
  return count == 0 || (x != nullptr && count <= PTRDIFF_MAX / sizeof(T));
}

void merge_narrow_sums(void* in, void* in_out, int* count, MPI_Datatype*) {
  for (int i = 0; i < *count; ++i)
    static_cast<NarrowSum*>(in_out)[i] += static_cast<const NarrowSum*>(in)[i];
}

/// Replaces this rank's sums by those of all ranks, and returns an MPI error code. They travel as
/// NarrowSums, and again in full only if those do not fit.
template <std::size_t Parts>
int add_over_ranks(std::array<CheckedSum, Parts>& sums, MPI_Comm comm) {
  static const MPI_Datatype type = lasting_array_type(sizeof(NarrowSum) / 8, MPI_INT64_T);
  static const MPI_Op op = lasting_op(merge_narrow_sums, true);
  std::array<NarrowSum, Parts> narrow;
  for (std::size_t i = 0; i < Parts; ++i) std::construct_at(&narrow[i], sums[i].sum);
  if (sums[0].is_refused != 0) narrow[0].spoil();
  if (const int code = MPI_Allreduce(MPI_IN_PLACE, narrow.data(), Parts, type, op, comm))
    return code;
  if (!std::ranges::all_of(narrow, &NarrowSum::fits)) {
    return MPI_Allreduce(MPI_IN_PLACE, sums.data(), Parts, redscope_accumulator_type(),
                         redscope_accumulator_op(), comm);
  }
  for (std::size_t i = 0; i < Parts; ++i) narrow[i].copy_to(sums[i].sum);
  return MPI_SUCCESS;
}

template <class T>
std::optional<T> total(Sums<T>& all, MPI_Comm comm) {
  if (add_over_ranks(all, comm) != MPI_SUCCESS || all[0].is_refused != 0) return std::nullopt;
  const auto part = [&](std::size_t i) {
    if constexpr (std::is_same_v<PartOf<T>, float>) {
      return all[i].sum.rounded_float();
    } else {
      return all[i].sum.rounded();
    }
  };
  if constexpr (is_complex(element_type<T>())) {
    return T(part(0), part(1));
  } else {
    return part(0);
  }
}

template <class T>
std::optional<T> try_sum(const T* x, std::size_t count, MPI_Comm comm) {
  Sums<T> sums;
  if (is_array(x, count)) {
    add_terms(sums, x, count);
  } else {
    sums[0].is_refused = 1;
  }
  return total<T>(sums, comm);
}

template <class T>
std::optional<T> try_dot(const T* x, std::size_t count, const T* y, std::size_t y_count,
                         MPI_Comm comm) {
  Sums<T> sums;
  if (is_array(x, count) && is_array(y, count) && count == y_count) {
    add_products(sums, x, y, count);
  } else {
    sums[0].is_refused = 1;
  }
  return total<T>(sums, comm);
}

template <class T>
T or_throw(std::optional<T> result) {
  if (!result) throw std::invalid_argument(kRefused);
  return *result;
}

template <class T>
T or_call_handler(std::optional<T> result, MPI_Comm comm) {
  if (result) return *result;
  std::fprintf(stderr, "redscope: %s\n", kRefused);  // an error class says too little
  MPI_Comm_call_errhandler(comm, MPI_ERR_ARG);
  return std::numeric_limits<PartOf<T>>::quiet_NaN();
}

}  // namespace

template <class T>
T sum(const T* x, std::size_t count, MPI_Comm comm) {
  return or_throw(try_sum(x, count, comm));
}

template <class T>
T dot(const T* x, std::size_t x_count, const T* y, std::size_t y_count, MPI_Comm comm) {
  return or_throw(try_dot(x, x_count, y, y_count, comm));
}

using C64 = std::complex<float>;
using C128 = std::complex<double>;
template float sum(const float*, std::size_t, MPI_Comm);
template double sum(const double*, std::size_t, MPI_Comm);
template C64 sum(const C64*, std::size_t, MPI_Comm);
template C128 sum(const C128*, std::size_t, MPI_Comm);
template float dot(const float*, std::size_t, const float*, std::size_t, MPI_Comm);
template double dot(const double*, std::size_t, const double*, std::size_t, MPI_Comm);
template C64 dot(const C64*, std::size_t, const C64*, std::size_t, MPI_Comm);
template C128 dot(const C128*, std::size_t, const C128*, std::size_t, MPI_Comm);

}  // namespace redscope

using redscope::or_call_handler;

double redscope_sum(const double* x, size_t count, MPI_Comm comm) {
  return or_call_handler(redscope::try_sum(x, count, comm), comm);
}

double redscope_dot(const double* x, const double* y, size_t count, MPI_Comm comm) {
  return or_call_handler(redscope::try_dot(x, count, y, count, comm), comm);
}

float redscope_sum_float(const float* x, size_t count, MPI_Comm comm) {
  return or_call_handler(redscope::try_sum(x, count, comm), comm);
}

float redscope_dot_float(const float* x, const float* y, size_t count, MPI_Comm comm) {
  return or_call_handler(redscope::try_dot(x, count, y, count, comm), comm);
}

double redscope_total(const redscope_accumulator* sum, MPI_Comm comm) {
  redscope::Sums<double> sums{redscope::contents(*sum)};
  return or_call_handler(redscope::total<double>(sums, comm), comm);
}

// The entry point of the Fortran module. `type` is an ElementType, and `y_count` is negative for a
// sum.
#pragma GCC visibility push(default)
extern "C" void redscope_fortran_reduce(int type, const void* x, size_t count, const void* y,
                                        ptrdiff_t y_count, const MPI_Fint* handle, void* result) {
  const MPI_Comm comm = MPI_Comm_f2c(*handle);
  redscope::with_element(static_cast<redscope::ElementType>(type), [&]<class T>(T) {
    const auto* const terms = static_cast<const T*>(x);
    *static_cast<T*>(result) =
        or_call_handler(y_count < 0 ? redscope::try_sum(terms, count, comm)
                                    : redscope::try_dot(terms, count, static_cast<const T*>(y),
                                                        static_cast<size_t>(y_count), comm),
                        comm);
  });
}

extern "C" double redscope_fortran_total(const redscope_accumulator* sum, const MPI_Fint* handle) {
  return redscope_total(sum, MPI_Comm_f2c(*handle));
}
#pragma GCC visibility pop
