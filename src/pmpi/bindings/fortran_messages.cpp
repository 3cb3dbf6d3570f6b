// The calls of c_messages.cpp and c_movements.cpp, under their Fortran names. In a rebuilt job they
// are translated and go to the C wrappers. In any other they go to the library's Fortran routines.

#include "src/pmpi/bindings/fortran_arrivals.hpp"
#include "src/pmpi/messages/movement.hpp"

using namespace redscope::pmpi;

FORTRAN_ROUTINE(mpi_cancel, MPI_CANCEL, (Fint request, Fint ierror),
                static const FortranRoutine routine = library("mpi_cancel");
                if (Transport* const transport = Transport::current())
                    transport->before_cancel(PMPI_Request_f2c(*request));
                routine(request, ierror);)

FORTRAN_ROUTINE(mpi_comm_create_group, MPI_COMM_CREATE_GROUP,
                (Fint comm, Fint group, Fint tag, Fint made, Fint ierror),
                const CreatingFromGroup creating;
                library("mpi_comm_create_group")(comm, group, tag, made, ierror);)

#ifdef OPEN_MPI  // MPICH's routines that take a buffer call the C names themselves.

namespace {

/// Turns into what the C function takes, and at the end of the call gives back what that wrote.
class FortranArgument {
 public:
  explicit FortranArgument(void* address) : address_(address) {}
  ~FortranArgument() {
    if (request_) *integers() = PMPI_Request_c2f(*request_);
    if (message_) *integers() = PMPI_Message_c2f(*message_);
    if (status_ && !is_ignored_status(integers())) PMPI_Status_c2f(&*status_, integers());
  }
  FortranArgument(const FortranArgument&) = delete;
  FortranArgument& operator=(const FortranArgument&) = delete;

  template <class Parameter>
  Parameter as() {
    if constexpr (std::is_same_v<Parameter, int>) return *integers();
    if constexpr (std::is_same_v<Parameter, MPI_Aint>) return *static_cast<MPI_Aint*>(address_);
    if constexpr (std::is_same_v<Parameter, int*> || std::is_same_v<Parameter, const int*>)
      return integers();
    if constexpr (std::is_same_v<Parameter, void*> || std::is_same_v<Parameter, const void*>)
      return c_buffer(address_);
    if constexpr (std::is_same_v<Parameter, MPI_Datatype>) return PMPI_Type_f2c(*integers());
    if constexpr (std::is_same_v<Parameter, MPI_Comm>) return PMPI_Comm_f2c(*integers());
    if constexpr (std::is_same_v<Parameter, MPI_Win>) return PMPI_Win_f2c(*integers());
    if constexpr (std::is_same_v<Parameter, MPI_Request*>)
      return &request_.emplace(MPI_REQUEST_NULL);
    if constexpr (std::is_same_v<Parameter, MPI_Message*>)
      return &message_.emplace(PMPI_Message_f2c(*integers()));
    if constexpr (std::is_same_v<Parameter, MPI_Status*>) return &status_.emplace();
  }

 private:
  [[nodiscard]] Fint integers() const { return static_cast<Fint>(address_); }

  void* address_;
  std::optional<MPI_Request> request_;
  std::optional<MPI_Message> message_;
  std::optional<MPI_Status> status_;
};

template <class... Parameters, class... Addresses>
int call_translated(int (*function)(Parameters...), Addresses... addresses) {
  return function(FortranArgument(addresses).template as<Parameters>()...);
}

/// The arguments of MPI_ALLTOALLW, of which the types must be translated for each peer.
struct FortranAlltoallw {
  FortranAlltoallw(void* out, Fint out_counts, Fint out_starts, Fint its_out_types, void* in,
                   Fint in_counts, Fint in_starts, Fint its_in_types, Fint comm)
      : movement{Movement::alltoall,
                 {c_buffer(out), MPI_DATATYPE_NULL, 0, out_counts, out_starts},
                 {c_buffer(in), MPI_DATATYPE_NULL, 0, in_counts, in_starts},
                 PMPI_Comm_f2c(*comm)} {
    if (!is_usable(movement.comm)) return;
    int is_inter = 0;
    int peers = 0;
    PMPI_Comm_test_inter(movement.comm, &is_inter);
    (is_inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(movement.comm, &peers);
    for (int i = 0; i < peers; ++i) {
      if (movement.out.address != MPI_IN_PLACE)
        out_types.push_back(PMPI_Type_f2c(its_out_types[i]));
      in_types.push_back(PMPI_Type_f2c(its_in_types[i]));
    }
    movement.out.types = out_types.data();
    movement.in.types = in_types.data();
  }

  Movement movement;
  std::vector<MPI_Datatype> out_types;
  std::vector<MPI_Datatype> in_types;
};

}  // namespace

// So many addresses, as parameters and as arguments.
#define ADDRESSES_5(T) T a, T b, T c, T d, T e
#define ADDRESSES_6(T) ADDRESSES_5(T), T f
#define ADDRESSES_7(T) ADDRESSES_6(T), T g
#define ADDRESSES_8(T) ADDRESSES_7(T), T h
#define ADDRESSES_9(T) ADDRESSES_8(T), T i
#define ADDRESSES_10(T) ADDRESSES_9(T), T j

// `count` is the number of the C function's parameters.
#define CARRIED(name, NAME, Name, count)                                                \
  FORTRAN_ROUTINE(                                                                      \
      name, NAME, (ADDRESSES_##count(void*), Fint ierror),                              \
      static const FortranRoutine routine = library(#name);                             \
      if (Transport::current() == nullptr) return routine(ADDRESSES_##count(), ierror); \
      set_error(ierror, call_translated(Name, ADDRESSES_##count()));)

CARRIED(mpi_send, MPI_SEND, MPI_Send, 6)
CARRIED(mpi_isend, MPI_ISEND, MPI_Isend, 7)
CARRIED(mpi_send_init, MPI_SEND_INIT, MPI_Send_init, 7)
CARRIED(mpi_ssend, MPI_SSEND, MPI_Ssend, 6)
CARRIED(mpi_issend, MPI_ISSEND, MPI_Issend, 7)
CARRIED(mpi_ssend_init, MPI_SSEND_INIT, MPI_Ssend_init, 7)
CARRIED(mpi_bsend, MPI_BSEND, MPI_Bsend, 6)
CARRIED(mpi_ibsend, MPI_IBSEND, MPI_Ibsend, 7)
CARRIED(mpi_bsend_init, MPI_BSEND_INIT, MPI_Bsend_init, 7)
CARRIED(mpi_rsend, MPI_RSEND, MPI_Rsend, 6)
CARRIED(mpi_irsend, MPI_IRSEND, MPI_Irsend, 7)
CARRIED(mpi_rsend_init, MPI_RSEND_INIT, MPI_Rsend_init, 7)
CARRIED(mpi_mrecv, MPI_MRECV, MPI_Mrecv, 5)
CARRIED(mpi_imrecv, MPI_IMRECV, MPI_Imrecv, 5)
CARRIED(mpi_pack, MPI_PACK, MPI_Pack, 7)
CARRIED(mpi_unpack, MPI_UNPACK, MPI_Unpack, 7)
CARRIED(mpi_put, MPI_PUT, MPI_Put, 8)
CARRIED(mpi_rput, MPI_RPUT, MPI_Rput, 9)
CARRIED(mpi_get, MPI_GET, MPI_Get, 8)
CARRIED(mpi_rget, MPI_RGET, MPI_Rget, 9)
CARRIED(mpi_bcast, MPI_BCAST, MPI_Bcast, 5)
CARRIED(mpi_ibcast, MPI_IBCAST, MPI_Ibcast, 6)
CARRIED(mpi_gather, MPI_GATHER, MPI_Gather, 8)
CARRIED(mpi_igather, MPI_IGATHER, MPI_Igather, 9)
CARRIED(mpi_gatherv, MPI_GATHERV, MPI_Gatherv, 9)
CARRIED(mpi_igatherv, MPI_IGATHERV, MPI_Igatherv, 10)
CARRIED(mpi_scatter, MPI_SCATTER, MPI_Scatter, 8)
CARRIED(mpi_iscatter, MPI_ISCATTER, MPI_Iscatter, 9)
CARRIED(mpi_scatterv, MPI_SCATTERV, MPI_Scatterv, 9)
CARRIED(mpi_iscatterv, MPI_ISCATTERV, MPI_Iscatterv, 10)
CARRIED(mpi_allgather, MPI_ALLGATHER, MPI_Allgather, 7)
CARRIED(mpi_iallgather, MPI_IALLGATHER, MPI_Iallgather, 8)
CARRIED(mpi_allgatherv, MPI_ALLGATHERV, MPI_Allgatherv, 8)
CARRIED(mpi_iallgatherv, MPI_IALLGATHERV, MPI_Iallgatherv, 9)
CARRIED(mpi_alltoall, MPI_ALLTOALL, MPI_Alltoall, 7)
CARRIED(mpi_ialltoall, MPI_IALLTOALL, MPI_Ialltoall, 8)
CARRIED(mpi_alltoallv, MPI_ALLTOALLV, MPI_Alltoallv, 9)
CARRIED(mpi_ialltoallv, MPI_IALLTOALLV, MPI_Ialltoallv, 10)
CARRIED(mpi_neighbor_allgather, MPI_NEIGHBOR_ALLGATHER, MPI_Neighbor_allgather, 7)
CARRIED(mpi_ineighbor_allgather, MPI_INEIGHBOR_ALLGATHER, MPI_Ineighbor_allgather, 8)
CARRIED(mpi_neighbor_allgatherv, MPI_NEIGHBOR_ALLGATHERV, MPI_Neighbor_allgatherv, 8)
CARRIED(mpi_ineighbor_allgatherv, MPI_INEIGHBOR_ALLGATHERV, MPI_Ineighbor_allgatherv, 9)
CARRIED(mpi_neighbor_alltoall, MPI_NEIGHBOR_ALLTOALL, MPI_Neighbor_alltoall, 7)
CARRIED(mpi_ineighbor_alltoall, MPI_INEIGHBOR_ALLTOALL, MPI_Ineighbor_alltoall, 8)
CARRIED(mpi_neighbor_alltoallv, MPI_NEIGHBOR_ALLTOALLV, MPI_Neighbor_alltoallv, 9)
CARRIED(mpi_ineighbor_alltoallv, MPI_INEIGHBOR_ALLTOALLV, MPI_Ineighbor_alltoallv, 10)

// These two use the library's Fortran routine, which keeps its own translation of the types.

FORTRAN_ROUTINE(mpi_alltoallw, MPI_ALLTOALLW, (ADDRESSES_9(Fint), Fint ierror),
                static const FortranRoutine routine = library("mpi_alltoallw");
                if (Transport::current() == nullptr) return routine(ADDRESSES_9(), ierror);
                set_error(ierror, carry_movement("MPI_Alltoallw",
                                                 FortranAlltoallw(ADDRESSES_9()).movement, [&] {
                                                   MPI_Fint code = MPI_SUCCESS;
                                                   routine(ADDRESSES_9(), &code);
                                                   return code;
                                                 }));)

FORTRAN_ROUTINE(mpi_ialltoallw, MPI_IALLTOALLW, (ADDRESSES_10(Fint), Fint ierror),
                static const FortranRoutine routine = library("mpi_ialltoallw");
                if (Transport::current() != nullptr)
                    note_movement("MPI_Ialltoallw", FortranAlltoallw(ADDRESSES_9()).movement);
                routine(ADDRESSES_10(), ierror);)

#endif
