"""Monitoring: evidence against a certificate that stays valid however often it is looked at."""
