"""Comparing what someone measured with a published run."""
