"""What `/metrics` reports."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.inputs = Histogram(
            "sotka_input_seconds", "From taking an update up to its commit", registry=registry
        )
        self.set_aside = Counter(
            "sotka_inputs_set_aside", "Updates that could not be handled", registry=registry
        )
        self.letters = Counter(
            "sotka_letters", "Attempts at delivery", ["outcome"], registry=registry
        )
        self.waiting = Gauge("sotka_letters_waiting", "Letters in the outbox", registry=registry)
        self.outages = Counter(
            "sotka_storage_outages", "Restarts after a database failure", registry=registry
        )
