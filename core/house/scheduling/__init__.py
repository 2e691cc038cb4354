"""Work that no click drives: timers, jobs, live messages and the tracking of outages."""
