"""One file for each thing that a user asks: its request, and the job that answers it. The front ends call these."""
