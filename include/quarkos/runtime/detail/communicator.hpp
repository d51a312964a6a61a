#pragma once

#include <mpi.h>

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {

class BinnedSum;

/// A private duplicate of the application's communicator. An error in MPI ends the job.
class Communicator {
 public:
  explicit Communicator(MPI_Comm parent);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  MPI_Comm handle() const { return m_handle; }
  int rank() const { return m_rank; }
  int size() const { return m_size; }

  bool shares_node_with(int rank) const;

  /// A tag above 1 that no recent caller has. Ranks that ask in one order get the same.
  int new_tag() const { return m_last_tag = (m_last_tag - 1) % 32766 + 2; }

  /// Frees `memory` once the requests are complete: in a later call, or with the communicator.
  void free_after(std::vector<MPI_Request> requests, std::shared_ptr<void> memory) const;

  /// Replaces each sum by its total over the ranks.
  void add_up(std::span<BinnedSum> sums) const;

  /// The text that rank `root` passes.
  std::string broadcast(std::string text, int root) const;

  /// Throws on all ranks unless all pass the same `values`. The text starts with `what`.
  void require_same(const char* what, const std::vector<double>& values) const;

  /// If any rank passes a failure, every rank throws that of the lowest such rank.
  void agree(const std::optional<std::string>& failure) const;

  /// Runs `step`, which must not communicate, and throws on all ranks if it threw on any.
  template <class Step>
  auto collectively(Step&& step) const {
    if constexpr (std::is_void_v<std::invoke_result_t<Step>>) {
      std::optional<std::string> failure;
      try {
        step();
      } catch (const std::exception& error) {
        failure = error.what();
      }
      agree(failure);
    } else {
      std::optional<std::invoke_result_t<Step>> result;
      collectively([&] { result.emplace(step()); });
      return std::move(*result);
    }
  }

 private:
  struct Leftover {
    std::vector<MPI_Request> requests;
    std::shared_ptr<void> memory;
  };

  MPI_Comm m_handle = MPI_COMM_NULL;
  MPI_Datatype m_sum_type = MPI_DATATYPE_NULL;
  MPI_Op m_add = MPI_OP_NULL;
  int m_rank = 0;
  int m_size = 1;
  std::vector<int> m_ranks_on_node;
  mutable int m_last_tag = 1;
  mutable std::vector<Leftover> m_leftovers;
};

/// Whether MPI has been started and not yet ended.
bool mpi_is_running();

}  // namespace quarkos::detail
