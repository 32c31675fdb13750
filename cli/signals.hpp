#pragma once

namespace gapless::cli {

/// From here on, Ctrl-C and its like only ask the work to stop, so that unfinished files are
/// removed. A second one ends the program at once.
void catch_stop_signals();

bool stop_was_asked();

/// Ends the program by the signal that it caught, which tells a calling script to stop as well.
void resend_stop_signal();

}  // namespace gapless::cli
