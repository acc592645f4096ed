#pragma once

namespace kadapt::cli {

/// Makes SIGINT and SIGTERM a request to stop, so that a run can finish its rows and save. A second
/// one ends the process at once.
void catch_signals();

/// 128 plus the signal, or 0 if none came.
int interrupted_status();

}  // namespace kadapt::cli
