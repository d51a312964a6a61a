#include <quarkos/io/output_group.hpp>

#include "io/staged_files.hpp"

namespace quarkos {

OutputGroup::OutputGroup(MPI_Comm comm) : m_files(std::make_unique<detail::StagedFiles>(comm)) {}

OutputGroup::~OutputGroup() = default;

void OutputGroup::commit() { m_files->commit(); }

void OutputGroup::remove_temporary_files() const noexcept { m_files->remove_temporary_files(); }

}  // namespace quarkos
