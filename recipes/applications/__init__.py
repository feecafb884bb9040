"""Tune and score the applications.

Each task has a module of its name, with `measure(system, data)`. A task with weights also has
`tune(system, data)`, and one with baselines that need no model has `other_baselines(data)`.
"""
