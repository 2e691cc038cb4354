"""Work that nobody is clicking for: timers, jobs, live messages and the account of outages."""
