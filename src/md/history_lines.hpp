#pragma once

#include <string>
#include <string_view>

#include <quarkos/md/history.hpp>

namespace quarkos::detail {

/// A JSON object and a line end.
std::string history_line(const TrajectoryRecord& record);

/// The first `count` lines, which must be whole and numbered from 1. Takes them off `text`.
std::vector<TrajectoryRecord> take_history(std::string_view& text, int count);

}  // namespace quarkos::detail
