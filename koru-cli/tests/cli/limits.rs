//! Past a limit comes a diagnostic, and just below it a result, within 2 GB.
