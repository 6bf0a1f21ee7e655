"""Runners with their jobs and signed reruns; corrections, advisories and tolerances.

Only these mutations, and accepting a submission, can change a level or a rank.
"""
