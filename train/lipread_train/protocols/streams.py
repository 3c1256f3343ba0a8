"""The Streams protocol."""

from lipread_train.protocols.joining import JoinedTakes, Span, events_by_span

__all__ = ["JoinedTakes", "Span", "events_by_span"]
