#pragma once

/// \file
/// All that follows from a loop's declarations and does not depend on their types.

#include <cstddef>
#include <span>
#include <vector>

#include <quarkos/halo/detail/exchange.hpp>
#include <quarkos/kernel/loop.hpp>
#include <quarkos/lattice/detail/sweep.hpp>

namespace quarkos::detail {

enum class Role {
  read,
  read_in_place,  ///< may also be an output
  read_halo,      ///< with neighbours, whose ghosts the loop fetches
  read_border,    ///< with neighbours, whose ghosts are in its border
  write,
  update
};

/// One field of a loop.
struct Use {
  const FieldBase* field;
  Role role;
  std::span<std::byte> memory;
  int stored_bytes;  ///< of one number
  int record_size;
  HaloOptions reach = {};
};

/// The reach on the field's own sites. Throws for one that no halo could have.
HaloOptions checked_reach(const char* call, const FieldBase& field, HaloOptions reach);

/// The part of a reach that crosses split axes.
HaloOptions ghosts_for(const Lattice& lattice, HaloOptions reach);

class LoopPlan {
 public:
  /// Refuses fields that alias or do not fit. A kernel that is not `checked` answers for the sites
  /// that it touches itself.
  LoopPlan(const Loop& loop, const Lattice& lattice, const Sweep& given, std::span<const Use> uses,
           bool checked);

  /// Calls `run(info, sweep, left_out, with_ghosts)` for the parts of the sweep, around the
  /// exchanges that `pack` begins: the interior first if that overlap pays.
  void run_around(const Instance& instance, bool on_host, const Fold& fold,
                  std::span<Exchange* const> exchanges, bool tuned, FunctionRef<void()> pack,
                  FunctionRef<void(const KernelInfo&, const Sweep&, const Box&, bool)> run) const;

  /// The tuner's key, and what its trials must restore.
  Tuning tuning() const;

  KernelInfo info;
  Sweep sweep;
  bool reads_neighbors = false;

 private:
  const Loop& m_loop;
  const Lattice& m_lattice;
  std::span<const Use> m_uses;
};

}  // namespace quarkos::detail
