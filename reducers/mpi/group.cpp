#include "reducers/mpi/group.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "support/user_error.hpp"

namespace redscope {

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw std::runtime_error(std::string("MPI failed: ") + text.data());
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string whole = text.data();
  return whole.substr(0, whole.find_first_of(",\n"));
}

Group::Group(MPI_Comm communicator) : communicator_(communicator) {
  if (communicator == MPI_COMM_NULL) throw UserError("the communicator is null");
  int is_inter = 0;
  check_mpi(MPI_Comm_test_inter(communicator, &is_inter));
  if (is_inter != 0) throw UserError("reducers need an intracommunicator; see MPI_Intercomm_merge");
  int rank = 0;
  int size = 0;
  check_mpi(MPI_Comm_rank(communicator, &rank));
  check_mpi(MPI_Comm_size(communicator, &size));
  rank_ = static_cast<std::size_t>(rank);
  size_ = static_cast<std::size_t>(size);
}

void Group::allgather(const std::byte* mine, std::byte* all, std::size_t bytes) const {
  const int count = static_cast<int>(bytes);
  const bool in_place = mine == all + rank_ * bytes;
  check_mpi(MPI_Allgather(in_place ? MPI_IN_PLACE : mine, count, MPI_BYTE, all, count, MPI_BYTE,
                          communicator_));
}

void Group::gather(const std::byte* mine, std::byte* all, std::size_t bytes, int root) const {
  const int count = static_cast<int>(bytes);
  const bool in_place = rank_ == static_cast<std::size_t>(root) && mine == all + rank_ * bytes;
  check_mpi(MPI_Gather(in_place ? MPI_IN_PLACE : mine, count, MPI_BYTE, all, count, MPI_BYTE, root,
                       communicator_));
}

void Group::alltoall(const std::byte* sent, std::byte* received, std::size_t bytes) const {
  // On one rank, MPICH 5.0 lets a program's wildcard receive take the message.
  if (size() == 1) {
    std::copy_n(sent, bytes, received);
    return;
  }
  const int count = static_cast<int>(bytes);
  check_mpi(MPI_Alltoall(sent, count, MPI_BYTE, received, count, MPI_BYTE, communicator_));
}

double Group::greatest(double mine) const {
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, MPI_MAX, communicator_));
  return mine;
}

bool Group::agrees_with(int root, std::span<const std::byte> mine) const {
  constexpr std::size_t kPiece = 1 << 20;  // a chosen limit on the copy, and within MPI's int
  bool agrees = true;
  for (std::size_t at = 0; at < mine.size(); at += kPiece) {
    const auto piece = mine.subspan(at, std::min(kPiece, mine.size() - at));
    std::vector<std::byte> roots(piece.begin(), piece.end());
    check_mpi(
        MPI_Bcast(roots.data(), static_cast<int>(roots.size()), MPI_BYTE, root, communicator_));
    agrees = agrees && std::ranges::equal(roots, piece);
  }
  return agrees;
}

std::vector<int> Group::ranks_where(bool holds) const {
  std::vector<std::byte> answers(size_, static_cast<std::byte>(holds));
  allgather(&answers[rank_], answers.data(), 1);
  std::vector<int> ranks;
  for (std::size_t rank = 0; rank < size_; ++rank) {
    if (answers[rank] != std::byte{0}) ranks.push_back(static_cast<int>(rank));
  }
  return ranks;
}

std::vector<std::uint32_t> Group::node_leaders() const {
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  auto leader = static_cast<std::uint32_t>(rank_);
  const int code = MPI_Bcast(&leader, 1, MPI_UINT32_T, 0, node);
  MPI_Comm_free(&node);
  check_mpi(code);
  std::vector<std::uint32_t> leaders(size_);
  check_mpi(
      MPI_Allgather(&leader, 1, MPI_UINT32_T, leaders.data(), 1, MPI_UINT32_T, communicator_));
  return leaders;
}

}  // namespace redscope
