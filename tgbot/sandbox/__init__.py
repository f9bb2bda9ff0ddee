"""A Telegram that lives on loopback, for tests, benchmarks and the practice table."""
