"""To and from Telegram: intake, the sieve, pacing and delivery."""
