"""Timings and accuracy runs. Start each as a module, from the repository's root."""
