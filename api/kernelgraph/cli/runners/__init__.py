"""The commands for a machine that signs controlled reruns."""
