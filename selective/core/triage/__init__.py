"""Triage: low scores are called negative, high ones positive, and the rest go to review."""
