"""Exports for learning management systems: Moodle XML, Canvas's QTI 1.2, and QTI 2.1."""
