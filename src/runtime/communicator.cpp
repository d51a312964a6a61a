#include <quarkos/runtime/detail/communicator.hpp>

#include <algorithm>
#include <cstring>

#include <quarkos/algebra/detail/binned_sum.hpp>

namespace quarkos::detail {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature.
void add_sums(void* parts, void* totals, int* count, MPI_Datatype* /*type*/) {
  // MPI sees bytes, so it does not promise to align them.
  for (std::size_t at = 0; at < *count * sizeof(BinnedSum); at += sizeof(BinnedSum)) {
    BinnedSum part;
    BinnedSum total;
    std::memcpy(&part, static_cast<char*>(parts) + at, sizeof part);
    std::memcpy(&total, static_cast<char*>(totals) + at, sizeof total);
    total += part;
    std::memcpy(static_cast<char*>(totals) + at, &total, sizeof total);
  }
}

/// Whether the requests complete before that MPI_Wtime().
bool complete_by(std::vector<MPI_Request>& requests, double deadline) {
  int done = 0;
  do {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  } while (done == 0 && MPI_Wtime() < deadline);
  return done != 0;
}

/// MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF.
void keep_until_mpi_ends(std::shared_ptr<void> memory) {
  const auto release = [](MPI_Comm /*comm*/, int /*key*/, void* kept, void* /*state*/) {
    delete static_cast<std::shared_ptr<void>*>(kept);
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, new std::shared_ptr<void>(std::move(memory)));
  MPI_Comm_free_keyval(&key);
}

}  // namespace

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

Communicator::Communicator(MPI_Comm parent) {
  require(mpi_is_running(), "quarkos: MPI is not running; call MPI_Init first");
  require(parent != MPI_COMM_NULL, "quarkos: the communicator is MPI_COMM_NULL; pass a valid one");
  require(MPI_Comm_dup(parent, &m_handle) == MPI_SUCCESS,
          "quarkos: MPI cannot duplicate the communicator; pass a valid one");
  // Whatever the application has chosen for its own: ranks cannot agree on a failed message.
  MPI_Comm_set_errhandler(m_handle, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(m_handle, &m_rank);
  MPI_Comm_size(m_handle, &m_size);
  // These three report to the application's handler.
  const bool made = MPI_Type_contiguous(sizeof(BinnedSum), MPI_BYTE, &m_sum_type) == MPI_SUCCESS &&
                    MPI_Type_commit(&m_sum_type) == MPI_SUCCESS &&
                    MPI_Op_create(add_sums, /*commute=*/1, &m_add) == MPI_SUCCESS;
  if (!made) MPI_Comm_call_errhandler(m_handle, MPI_ERR_OTHER);

  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(m_handle, MPI_COMM_TYPE_SHARED, m_rank, MPI_INFO_NULL, &node);
  int ranks_on_node = 0;
  MPI_Comm_size(node, &ranks_on_node);
  m_ranks_on_node.resize(ranks_on_node);
  MPI_Allgather(&m_rank, 1, MPI_INT, m_ranks_on_node.data(), 1, MPI_INT, node);
  MPI_Comm_free(&node);
}

Communicator::~Communicator() {
  if (!mpi_is_running()) return;  // a lattice declared in main outlives MPI_Finalize
  // Another rank may keep its lattice for longer, and wait for this one meanwhile.
  constexpr double patience_seconds = 1;
  const double deadline = MPI_Wtime() + patience_seconds;
  for (auto& [requests, memory] : m_leftovers) {
    if (complete_by(requests, deadline)) continue;
    for (MPI_Request& request : requests) MPI_Request_free(&request);
    keep_until_mpi_ends(std::move(memory));
  }
  MPI_Op_free(&m_add);
  MPI_Type_free(&m_sum_type);
  MPI_Comm_free(&m_handle);
}

bool Communicator::shares_node_with(int rank) const {
  return std::ranges::binary_search(m_ranks_on_node, rank);
}

void Communicator::free_after(std::vector<MPI_Request> requests,
                              std::shared_ptr<void> memory) const {
  m_leftovers.push_back({std::move(requests), std::move(memory)});
  std::erase_if(m_leftovers, [](Leftover& leftover) {
    int done = 0;
    MPI_Testall(static_cast<int>(leftover.requests.size()), leftover.requests.data(), &done,
                MPI_STATUSES_IGNORE);
    return done != 0;
  });
}

void Communicator::add_up(std::span<BinnedSum> sums) const {
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), m_sum_type, m_add,
                m_handle);
}

std::string Communicator::broadcast(std::string text, int root) const {
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, root, m_handle);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, root, m_handle);
  return text;
}

void Communicator::require_same(const char* what, const std::vector<double>& values) const {
  int count = static_cast<int>(values.size());
  MPI_Bcast(&count, 1, MPI_INT, 0, m_handle);
  std::vector<double> of_first_rank = values;
  of_first_rank.resize(count);
  MPI_Bcast(of_first_rank.data(), count, MPI_DOUBLE, 0, m_handle);
  collectively([&] {
    require(values == of_first_rank, what, " differ between ranks; pass the same arguments on all");
  });
}

void Communicator::agree(const std::optional<std::string>& failure) const {
  int first_failed = failure ? m_rank : m_size;
  MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, m_handle);
  if (first_failed == m_size) return;

  const std::string text = broadcast(failure.value_or(""), first_failed);
  throw Error(first_failed == 0 ? text : concatenate(text, " (on rank ", first_failed, ")"));
}

}  // namespace quarkos::detail
