"""Apex, this project's own agent."""
