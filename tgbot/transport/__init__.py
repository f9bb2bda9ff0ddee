"""To and from Telegram: intake, the update filter, pacing and delivery."""
