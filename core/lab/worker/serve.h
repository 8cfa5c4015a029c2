#pragma once

namespace clscope::lab {

/// The worker's main(): answers the requests on protocol::descriptor until told to quit.
int serveRequests();

} // namespace clscope::lab
