"""All SQL: the log, its projections, the inbox and the outbox."""
