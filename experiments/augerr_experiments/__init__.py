"""The replication suite. Private: only its commands, keys and files are stable."""
