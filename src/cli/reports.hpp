#pragma once

#include "cli/stream.hpp"
#include "cli/summary.hpp"
#include "kadapt/io/report.hpp"
#include "kadapt/pipeline/trace.hpp"

namespace kadapt::cli {

/// "kadapt: a.csv", without the folders, which may be private.
std::string report_title(const std::vector<std::string>& paths);

void write_run_report(const std::string& path, const std::vector<std::string>& data,
                      const Stream& stream, const Summary& summary, const Trace& trace);

}  // namespace kadapt::cli
